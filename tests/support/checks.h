#pragma once

#include "base/result.h"
#include "base/text.h"

#include <QTest>

namespace wd::test {

/// Returns text such as "param-size stale-ptx".
inline std::string codesOf(std::span<const Finding> findings) {
    return join(findings, " ", [](const Finding& finding) { return nameOf(finding.code); });
}

inline std::string textOf(std::span<const Finding> findings) {
    return join(findings, "\n", [](const Finding& finding) { return toText(finding); });
}

} // namespace wd::test

/// Fails unless the findings have exactly these codes, in order, and then shows them whole.
#define WD_COMPARE_CODES(findings, codes)                                                                              \
    do {                                                                                                               \
        const wd::Findings& wdFound = (findings);                                                                      \
        QVERIFY2(wd::test::codesOf(wdFound) == (codes), ("got: " + wd::test::textOf(wdFound)).c_str());                \
    } while (false)

#define WD_VERIFY_CONTAINS(text, part)                                                                                 \
    do {                                                                                                               \
        const auto wdText = std::string(text);                                                                         \
        QVERIFY2(wd::contains(wdText, part), wdText.c_str());                                                          \
    } while (false)
