#pragma once

// Every test has this header precompiled, so that a failed QCOMPARE prints its strings.

#include <QTest>

#include <string>

template <> inline char* QTest::toString(const std::string& text) {
    return toString(QString::fromStdString(text));
}
