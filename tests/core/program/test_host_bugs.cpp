#include "support/command_line.h"
#include "support/programs.h"

#include <regex>

using namespace wd;
using namespace wd::test;

class TestHostBugs : public QObject {
    Q_OBJECT
    TestProgram m_program{"host_bugs.cu"};

    /// Returns "LINE CODE" for each warning and error at a line.
    static std::string summaryOf(const Findings& findings) {
        std::string summary;
        for (const Finding& finding : findings)
            if (finding.severity != Severity::Note && finding.code != Code::ExitStatus)
                summary += fmt::format("{} {}", finding.where.line, nameOf(finding.code));
        return summary;
    }

private slots:
    void findsWhatIsMarked_data() {
        QTest::addColumn<QString>("name");
        const std::regex listed(R"(PROGRAM\((\w+)\)[,}])");
        const std::string& text = m_program.source.text;
        for (auto match = std::sregex_iterator(text.begin(), text.end(), listed); match != std::sregex_iterator();
             ++match)
            QTest::newRow(match->str(1).c_str()) << QString::fromStdString(match->str(1));
    }

    void findsWhatIsMarked() {
        QFETCH(QString, name);
        const std::string& text = m_program.source.text;
        std::smatch mark;
        std::regex_search(text, mark, std::regex(" " + name.toStdString() + R"re( finds: ([\w-]+)(?: "(.*)")?)re"));
        const std::string expected =
            mark.empty() ? "" : fmt::format("{} {}", std::count(text.begin(), mark[0].first, '\n') + 1, mark.str(1));
        for (const bool sanitize : {false, true}) {
            const Findings findings = m_program.run({name.toStdString()}, {.sanitize = sanitize}).findings;
            const bool needsChecker = mark.str(1) == "race" && !sanitize;
            QVERIFY2(summaryOf(findings) == (needsChecker ? "" : expected), textOf(findings).c_str());
            if (!needsChecker) WD_VERIFY_CONTAINS(textOf(findings), mark.str(2));
            QCOMPARE(hasErrors(findings), !expected.empty() && !needsChecker);
        }
    }

    void checksTheUnoptimisedKernelsWithoutRunningTwice() {
        const auto check = [](const char* macro) {
            return askCli({"exec", repositoryFile("tests/programs/hidden_bugs.cu"), "--sanitize", "-D", macro});
        };
        const QJsonValue faulty = check("CORRECT=0");
        QVERIFY(!faulty["ok"].toBool());
        WD_VERIFY_CONTAINS(findingsIn(faulty), "Only the unoptimised build shows this.");
        QCOMPARE(faulty["program"]["stdout"].toString(), "done\n");

        const QJsonValue correct = check("CORRECT=1");
        QVERIFY2(correct["ok"].toBool(), findingsIn(correct).c_str());
        QVERIFY2(!contains(findingsIn(correct), "divide"), findingsIn(correct).c_str());
        WD_VERIFY_CONTAINS(findingsIn(correct), "Only the optimised build of count");
    }

    void aGraphsMemoryIsNoLeak() { WD_COMPARE_CODES(m_program.run({"graphFreesItsMemory"}).findings, ""); }

    void offersTheMissingSizeof() {
        const QuickFix edit = m_program.run({"countsElements"}).findings.at(0).quickFixes.at(0);
        const std::string_view line = splitLines(m_program.source.text).at(edit.begin.line - 1);
        WD_VERIFY_CONTAINS(
            std::string(line).replace(edit.begin.column - 1, edit.end.column - edit.begin.column, edit.value),
            "result, n * sizeof(float), cudaMemcpyDeviceToHost");
    }
};

QTEST_APPLESS_MAIN(TestHostBugs)
#include "test_host_bugs.moc"
