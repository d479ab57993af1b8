#include "compiler/hidden_text.h"
#include "compiler/service/build.h"
#include "support/checks.h"

using namespace wd;
using namespace std::string_literals;

class TestHiddenText : public QObject {
    Q_OBJECT
private slots:
    void namesUtf16AsTheOnlyCause() {
        for (const std::string& text : {"\xFF\xFEi\0n\0t\0"s, "\xFE\xFF\0i\0n\0t"s, "i\0n\0t\0"s}) {
            const Findings findings = build({.sources = {{{"k.cu", text}}}}).findings;
            WD_COMPARE_CODES(findings, "compile-error");
            WD_VERIFY_CONTAINS(findings.front().message, "k.cu is saved as UTF-16");
        }
    }

    void warnsOfACommentThatTakesTheNextLine() {
        // In Shift-JIS, the bytes 95 5C are one character.
        const Findings findings =
            build({.sources = {{{"k.cu", "__global__ void k(int *x) { // \x95\x5C\r\n*x = 1;\r\n}"}}}}).findings;
        WD_VERIFY_CONTAINS(test::textOf(findings),
                           "k.cu:1: warning: The last byte of this comment is a backslash, as in some");
        for (const char* text : {"\nint n = 1'000; // C:\\temp\\\nint x;", "#define A 1 \\\n + 2 // two \\\n + 3"})
            QCOMPARE(findHiddenText({"k.cu", text}).at(0).where.line, 2);
    }

    void looksInHeadersToo() {
        const TemporaryFolder folder;
        const auto findingsWith = [&](const std::string& header) {
            require(writeFile(folder.path() / "h.h", header));
            return build({.sources = {{{(folder.path() / "k.cu").generic_string(),
                                        "#include \"h.h\"\n__global__ void k() {}"}}}})
                .findings;
        };
        const Findings wide = findingsWith("\xFF\xFEi\0n\0t\0"s);
        WD_COMPARE_CODES(wide, "compile-error");
        WD_VERIFY_CONTAINS(wide.front().message, "h.h is saved as UTF-16");
        WD_VERIFY_CONTAINS(test::textOf(findingsWith("// \\\n#define A 1\n")), "h.h:1: warning: The last byte");
    }

    void leavesOtherBackslashesAlone() {
        for (const char* text : {"// /\\\n// \\/\nint x;", "// \\\n\nint x;", "#define URL \"http://a\" \\\n \"b\"",
                                 "/* a\n // b \\\n c */", "#define A /* a */ \\\n 1", "// \\"})
            WD_COMPARE_CODES(findHiddenText({"k.cu", text}), "");
    }
};

QTEST_APPLESS_MAIN(TestHiddenText)
#include "test_hidden_text.moc"
