// The manual's links lead somewhere, and its `console` blocks show what their commands print.

#include "os/files.h"
#include "support/checks.h"
#include "support/command_line.h"
#include "support/paths.h"
#include "support/sanitizers.h"

#include <QDir>
#include <QRegularExpression>

namespace fs = std::filesystem;
using namespace wd;
using namespace wd::test;

namespace {

struct Example {
    QString command;
    QString output;
};

QString textOfPage(const fs::path& page) {
    return QString::fromStdString(require(readTextFile(page)).text);
}

QString withoutCode(QString markdown) {
    return markdown.remove(QRegularExpression("```.*?```", QRegularExpression::DotMatchesEverythingOption));
}

std::vector<Example> examplesIn(const QString& markdown) {
    std::vector<Example> examples;
    bool isInConsole = false;
    bool continues = false;
    for (const QString& line : markdown.split('\n')) {
        if (line.trimmed().startsWith("```")) {
            isInConsole = line.trimmed() == "```console";
        } else if (isInConsole && (continues || line.trimmed().startsWith("$ "))) {
            if (!continues) examples.emplace_back();
            examples.back().command += (continues ? line : line.trimmed().mid(2)) + '\n';
            continues = line.endsWith('\\');
        } else if (isInConsole) {
            examples.at(examples.size() - 1).output += line + '\n';
        }
    }
    return examples;
}

/// White space does not count, and "..." stands for any text.
bool matches(const QString& printed, const QString& shown) {
    QStringList parts = shown.simplified().split("...");
    for (QString& part : parts) part = QRegularExpression::escape(part.trimmed());
    return QRegularExpression(QRegularExpression::anchoredPattern(parts.join(".*")))
        .match(printed.simplified())
        .hasMatch();
}

/// Returns the names that GitHub gives to the headings.
QStringList anchorsIn(const QString& markdown) {
    QStringList anchors;
    for (const QString& line : withoutCode(markdown).split('\n'))
        if (line.startsWith('#'))
            anchors << line.section(' ', 1).toLower().remove(QRegularExpression(R"([^\w -])")).replace(' ', '-');
    return anchors;
}

} // namespace

class TestManual : public QObject {
    Q_OBJECT

    static void addPages(bool needsExamples) {
        QTest::addColumn<QString>("page");
        QStringList pages{"README.md", "CHANGELOG.md"};
        for (const QString& name : QDir(repositoryFile("docs")).entryList({"*.md"})) pages << "docs/" + name;
        for (const QString& page : pages)
            if (!needsExamples || !examplesIn(textOfPage(repositoryFile(page.toStdString()))).empty())
                QTest::addRow("%s", qPrintable(page)) << page;
    }

private slots:
    void linksLeadSomewhere_data() { addPages(false); }
    void linksLeadSomewhere() {
        QFETCH(QString, page);
        const fs::path path = repositoryFile(page.toStdString());
        const QRegularExpression linkPattern(R"(\]\(((?!https?:)([^)#\s]*)#?([^)\s]*))\))");
        const QString text = withoutCode(textOfPage(path)).remove(QRegularExpression("`[^`]*`"));
        QStringList broken;
        for (const QRegularExpressionMatch& link : linkPattern.globalMatch(text)) {
            const fs::path target =
                link.captured(2).isEmpty() ? path : path.parent_path() / link.captured(2).toStdString();
            if (!fs::exists(target) ||
                (!link.captured(3).isEmpty() && !anchorsIn(textOfPage(target)).contains(link.captured(3))))
                broken << link.captured(1);
        }
        QCOMPARE(broken.join(", "), "");
    }

    void commandsPrintWhatIsShown_data() { addPages(true); }
    void commandsPrintWhatIsShown() {
        QFETCH(QString, page);
        if (kIsSanitized && page == "docs/assignments.md") QSKIP("A sanitizer cannot run in a confined process.");
        const TemporaryFolder folder;
        for (const char* part : {"docs/examples", "docs/assignment", "resources/examples"}) {
            fs::create_directories(folder.path() / part);
            fs::copy(repositoryFile(part), folder.path() / part, fs::copy_options::recursive);
        }
        const fs::path start = page.startsWith("docs/") ? folder.path() / "docs/examples" : folder.path();
        // The manual shows what a machine without a GPU prints. scripts/install gives NumPy to the Python in /usr/bin.
        const std::string setUp = R"(export PATH=$0:/usr/bin:$PATH CUDA_VISIBLE_DEVICES=; cd "$1"; )";
        for (const Example& example : examplesIn(textOfPage(repositoryFile(page.toStdString())))) {
            const QString printed =
                QString::fromStdString(runProgram({"bash", "-c", setUp + example.command.toStdString(),
                                                   programFolder().generic_string(), start.generic_string()})
                                           .text);
            QVERIFY2(matches(printed, example.output), qPrintable(example.command + "prints:\n" + printed));
        }
    }
};

QTEST_GUILESS_MAIN(TestManual)
#include "test_manual.moc"
