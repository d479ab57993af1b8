#include "classroom/grading.h"
#include "classroom/output_comparison.h"
#include "classroom/review.h"
#include "classroom/student_copy.h"
#include "os/confinement.h"
#include "project/project_file.h"
#include "support/checks.h"
#include "support/command_line.h"
#include "support/installed.h"
#include "support/landlock.h"
#include "support/paths.h"
#include "support/sanitizers.h"
#include "workbench/capture_sources.h"

#ifndef _WIN32
#include <arpa/inet.h>
#include <sys/socket.h>
#endif

#include <future>

using namespace wd;
using namespace wd::test;
namespace fs = std::filesystem;

namespace {

constexpr const char* kTask = R"toml(format = 1
sources = ["twice.cu", "reference.cu"]
constants.n = 64
[buffers]
out = { shape = "n" }
in = { shape = "n", value = "i + 1" }
wanted = { shape = "n" }
[[launch]]
kernel = "twice"
grid = "ceil(n / 32)"
block = 32
[[launch]]
kernel = "reference"
reference = true
grid = "ceil(n / 32)"
block = 32
[[expect]]
buffer = "out"
equals = "wanted"
[[case]]
name = "even"
[[case]]
name = "odd"
points = 2
constants = { n = 33 }
# The secret size is small.
[[case]]
name = "negative"
points = 4.5
hidden = true
constants = { n = 32 }
buffers.in = { value = "-77 - i" }
)toml";

std::string twiceWith(const std::string& body) {
    return "__global__ void twice(int *out, const int *in, int n)\n{\n"
           "    int i = blockIdx.x * 32 + threadIdx.x;\n    " +
           body + "\n}\n";
}

const std::string kGuarded = twiceWith("if (i < n) out[i] = 2 * in[i];");

/// A sanitizer reserves far more addresses than a confined process may have.
bool canConfinePrograms() {
    return hasNvcc() && hasLandlock() && !kIsSanitized;
}

/// A teacher's folder with kTask in it, whose source has the solution between marks.
class School {
public:
    School() {
        write("task/task.warpdesk", kTask);
        write("task/twice.cu", twiceWith("// BEGIN SOLUTION\n    if (i < n) out[i] = 2 * in[i];\n    // END SOLUTION"));
        write("task/reference.cu", replaced(replaced(kGuarded, "twice", "reference"), "out", "wanted"));
    }

    std::string path(const std::string& name) const { return (m_folder.path() / name).generic_string(); }
    std::string write(const std::string& name, const std::string& text) const {
        require(writeWithFolders({path(name), text}));
        return path(name);
    }
    std::string read(const std::string& name) const { return require(readTextFile(path(name))).text; }
    /// Packs the contents of a folder into FOLDER.zip, and removes the folder.
    std::string zip(const std::string& folder) const {
        runProgram({testPython(), "-c", "import shutil, sys; shutil.make_archive(sys.argv[1], 'zip', sys.argv[1])",
                    path(folder)});
        fs::remove_all(path(folder));
        return path(folder + ".zip");
    }

    Project project(const std::string& folder = "task") const {
        return require(readProject(path(folder + "/task.warpdesk")));
    }
    Exercise exercise(const std::string& folder = "task") const { return require(readExercise(project(folder))); }
    Result<std::vector<Grade>> grade(const std::vector<std::string>& paths, const std::string& folder = "task") const {
        return attempt([&] { return require(gradeClass(project(folder), exercise(folder), paths)); });
    }
    Result<StudentCopy> handOut() const { return writeStudentCopy(project(), exercise(), path("copy")); }

private:
    TemporaryFolder m_folder;
};

QString scoresOf(const Result<std::vector<Grade>>& grades) {
    const auto spell = [](const Grade& grade) {
        return fmt::format("{} {}", grade.submission.student, grade.checklist.points());
    };
    return QString::fromStdString(grades ? join(*grades, ", ", spell) : toText(grades.error()));
}

#ifndef _WIN32
/// Returns the port of a new socket on the loopback address.
int listenOn(const Descriptor& socket) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* general = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket.number(), general, size) != 0 || getsockname(socket.number(), general, &size) != 0) return 0;
    listen(socket.number(), 1);
    return ntohs(address.sin_port);
}
#endif

} // namespace

class TestAssignments : public QObject {
    Q_OBJECT
private slots:
    void aCaseEarnsItsPointsOnlyWithRightResults() {
        const School school;
        school.write("class/empty.cu", twiceWith(""));
        school.write("class/memory.cu", twiceWith("if (i < n) out[i] = 2 * i + 2; printf(\"%d \", in[0]);"));
        school.write("class/reuse.cu",
                     "#define reference twice\n#include \"" + school.path("task/reference.cu") + "\"");
        school.write("class/right.cu", kGuarded);
        school.write("class/unguarded.cu", twiceWith("out[i] = 2 * in[i];"));
        const auto grades = school.grade({school.path("class")});
        QCOMPARE(scoresOf(grades), "empty 0, memory 3, reuse 0, right 7.5, unguarded 5.5");

        // The teacher learns why a hidden case failed, and the student does not.
        const Grade& memory = grades->at(1);
        WD_VERIFY_CONTAINS(memory.checklist.cases[2].printed, "-77");
        WD_VERIFY_CONTAINS(memory.remark(), "32 of 32 values differ");
        WD_VERIFY_CONTAINS(memory.feedback(), "negative (hidden): 0 of 4.5 points");
        QVERIFY2(!contains(memory.feedback(), "-77") && !contains(memory.feedback(), "differ"),
                 memory.feedback().c_str());
    }

    void casesSurviveASave() {
        const Project project = School().project();
        const std::string saved = toToml(project);
        QVERIFY(require(parseProject({project.path, saved})) == project);
        WD_VERIFY_CONTAINS(saved, "# The secret size is small.\n[[case]]\nname = \"negative\"");
    }

    void refusesAFaultyCase_data() {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("message");
        QTest::newRow("key") << "hiden = true" << "Did you mean hidden?";
        QTest::newRow("constant") << "constants.m = 1" << "not one of the project's constants";
        QTest::newRow("buffer") << "buffers.x.value = 1" << "names no buffer";
        QTest::newRow("name") << "name = 'odd'" << "a name of its own";
        QTest::newRow("points") << "points = -1" << "not a number from 0";
        QTest::newRow("kind") << "stdout = '1'" << "is for a whole program";
        QTest::newRow("trivial") << "buffers.in.value = 0" << "Case \"case 4\": The expectations hold before";
    }
    void refusesAFaultyCase() {
        QFETCH(const QString, keys);
        QFETCH(const QString, message);
        const School school;
        school.write("task/task.warpdesk", kTask + ("[[case]]\n" + keys.toStdString()));
        WD_VERIFY_CONTAINS(scoresOf(school.grade({school.write("a.cu", kGuarded)})).toStdString(),
                           message.toStdString());
    }

    void readsAPlatformsArchive_data() {
        QTest::addColumn<QStringList>("files"); // Each student's right file is marked with a +.
        QTest::addColumn<QString>("students");
        QTest::newRow("Moodle") << QStringList{"+Zoë Ng_17_assignsubmission_file/hw.cu",
                                               "+Al B_4_assignsubmission_file_twice.cu",
                                               "Al B_4_assignsubmission_onlinetext_onlinetext.html",
                                               "Al B_5_assignsubmission_file_/report.pdf"}
                                << "Al B #4, Al B (2) #5 missing, Zoë Ng #17";
        QTest::newRow("Canvas") << QStringList{"+ngzoe_LATE_17_880011_twice-2.cu", "ngzoe_LATE_17_880012_other.cu",
                                               "+bal_4_880013_my_work.zip/hw/twice.cu"}
                                << "bal #4, ngzoe #17";
        QTest::newRow("Blackboard") << QStringList{"HW_1_zng_attempt_2026-01-30-10-00-00_twice.cu",
                                                   "+HW_1_zng_attempt_2026-01-31-09-00-00_final.cu",
                                                   "HW_1_zng_attempt_2026-01-31-09-00-00.txt"}
                                    << "zng #zng";
        QTest::newRow("Blackboard, with underscores in names")
            << QStringList{"+HW_1_jo_smith_attempt_2026-01-30-10-00-00_twice.cu",
                           "+HW_1_al_smith_attempt_2026-01-29-10-00-00_twice.cu"}
            << "al_smith #al_smith, jo_smith #jo_smith";
        QTest::newRow("backups") << QStringList{"ann/hw/backup/twice.cu", "+ann/hw/twice.cu", "+bo/final/twice.cu",
                                                "bo/first/twice.cu",      "+cy/a/twice.cu",   "+cy/b/twice.cu"}
                                 << "ann #, bo # missing, cy #";
        QTest::newRow("Brightspace") << QStringList{"17-9 - Zoe Ng - Feb 1, 2026 1205 PM - twice.cu",
                                                    "+17-9 - Zoe Ng - Feb 1, 2026 105 PM - twice.cu", "index.html"}
                                     << "Zoe Ng #17";
        QTest::newRow("a folder around all")
            << QStringList{"+week 3/kim/twice.cu", "+week 3/lee.zip/twice.cu", "__MACOSX/x.cu"} << "kim #, lee #";
        QTest::newRow("one student") << QStringList{"+hw/twice.cu", "hw/old.cu"} << "class #";
    }
    void readsAPlatformsArchive() {
        QFETCH(const QStringList, files);
        QFETCH(const QString, students);
        const School school;
        for (const QString& file : files) {
            const std::string name = "class/" + file.mid(file.startsWith('+')).toStdString();
            school.write(replaced(name, ".zip/", "/"), file.startsWith('+') ? "right" : "wrong");
            if (contains(name, ".zip/")) school.zip(name.substr(0, name.find(".zip/")));
        }
        const std::vector<Submission> found =
            require(findSubmissions(school.project(), school.exercise(), std::vector{school.zip("class")}));
        const auto spell = [](const Submission& one) {
            const std::string text = one.problem ? "missing" : require(readTextFile(one.files.at("twice.cu"))).text;
            return fmt::format("{} #{}{}", one.student, one.id, text == "right" ? "" : " " + text);
        };
        QCOMPARE(QString::fromStdString(join(found, ", ", spell)), students);
    }

    void aLeftOutSourceIsItsStarter() {
        const School school;
        school.write("task/task.warpdesk", replaced(kTask, "\"reference.cu\"", "\"reference.cu\", \"other.cu\""));
        school.write("task/other.cu", "__global__ void other() {}");
        school.write("kim/other.cu", "__global__ void other() {}");
        QCOMPARE(scoresOf(school.grade({school.path("kim")})), "kim 0");
    }

    void aStudentFillsInAMarkedHeader() {
        const School school;
        const std::string source = "#include \"op.cuh\"\n" + twiceWith("if (i < n) out[i] = op(in[i]);");
        const auto headerWith = [](const std::string& body) {
            return "__device__ int op(int x) {\n" + body + "return x; }";
        };
        for (const std::string folder : {"task", "class/ada", "class/bo"}) school.write(folder + "/twice.cu", source);
        school.write("task/op.cuh", headerWith("// BEGIN SOLUTION\nx *= 2;\n// END SOLUTION\n"));
        school.write("class/ada/op.cuh", headerWith("x += x;"));
        QCOMPARE(scoresOf(school.grade({school.path("class")})), "ada 7.5, bo 0");
    }

    void aNamesakeFromALaterDownloadGetsARowOfItsOwn() {
        const School school;
        school.write("first/Wei Li_101_assignsubmission_file_twice.cu", kGuarded);
        school.write("late/Wei Li_202_assignsubmission_file_twice.cu", twiceWith(""));
        for (const char* download : {"first", "late", "late"})
            askCli(
                {"grade", school.path("task/task.warpdesk"), school.path(download), "--out-dir", school.path("out")});
        const std::string table = school.read("out/grades.csv");
        QCOMPARE(std::ranges::count(table, '\n'), 3);
        for (const char* part : {"\nWei Li,passed,", ",101,7.5,", "\nWei Li (2),failed,", ",202,0,"})
            WD_VERIFY_CONTAINS(table, part);
    }

    void refusesToHandOutAHiddenCasesInput() {
        if (!canConfinePrograms()) QSKIP("It needs nvcc, Landlock, and a build without sanitizers.");
        const School school;
        school.write("task/task.warpdesk", R"(format = 1
sources = ["main.cu"]
exercise = { program = true, files = ["a.txt", "secret.txt"] }
case = [{ args = ["a.txt"], stdout = "1" }, { args = ["secret.txt"], stdout = "2", hidden = true }])");
        for (const char* name : {"task/a.txt", "task/secret.txt"}) school.write(name, "1");
        school.write("task/main.cu", "int main() {}");
        const Result<StudentCopy> copy = school.handOut();
        WD_VERIFY_CONTAINS(copy ? "copied" : copy.error().message, "secret.txt is the input of the hidden case");
    }

    void anArchiveHarmsOnlyItsOwner() {
        const School school;
        school.write("class/broken.zip", "PK not really");
        school.write("class/right.cu", kGuarded);
        runProgram({testPython(), "-c",
                    "import sys, zipfile; zipfile.ZipFile(sys.argv[1], 'w').writestr(*sys.argv[2:])",
                    school.path("class/upwards.zip"), "../../../../../.." + school.path("escaped.cu"), kGuarded});
        const auto grades = school.grade({school.path("class")});
        QVERIFY(scoresOf(grades).startsWith("broken 0, right 7.5, upwards"));
        WD_VERIFY_CONTAINS(grades->front().remark(), "broken.zip is not a whole .zip archive");
        QVERIFY(!fs::exists(school.path("escaped.cu")));
        WD_VERIFY_CONTAINS(school.grade({school.path("class/broken.zip")}).error().message, "not a whole");
    }

    void writesPointsToTheTableAndForGradescope() {
        const School school;
        school.write("submission/twice.cu", twiceWith("out[i] = 2 * in[i];"));
        QCOMPARE(findingsIn(askCli({"grade", school.path("task/task.warpdesk"), school.path("submission"),
                                    "--gradescope", school.path("results.json"), "--out-dir", school.path("out")})),
                 "");
        QStringList tests;
        for (const QJsonValue test : QJsonDocument::fromJson(school.read("results.json").c_str())["tests"].toArray())
            tests << QString("%1 %2/%3 %4 %5")
                         .arg(test["name"].toString())
                         .arg(test["score"].toDouble(-1))
                         .arg(test["max_score"].toDouble())
                         .arg(test["status"].toString(), test["visibility"].toString());
        QCOMPARE(tests.join(", "),
                 "even 1/1 passed visible, odd 0/2 failed visible, negative 4.5/4.5 passed after_published");
        WD_VERIFY_CONTAINS(school.read("results.json"), "twice.cu:4");
        WD_VERIFY_CONTAINS(school.read("out/grades.csv"),
                           ",id,points,max_points,points: even,points: odd,points: negative\r\n");
        WD_VERIFY_CONTAINS(school.read("out/grades.csv"), ",5.5,7.5,1,0,4.5\r\n");
    }

    void addsPointsToATableOfTheFirstRelease() {
        const School school;
        const std::string task = kTask;
        school.write("task/task.warpdesk", task.substr(0, task.find("[[case]]")));
        school.write(
            "out/grades.csv",
            "student,result,checks_passed,checks,faults,first_problem,submission\r\nkim,passed,4,4,,,kim.cu\r\n");
        QCOMPARE(findingsIn(askCli({"grade", school.path("task/task.warpdesk"), school.write("lee.cu", twiceWith("")),
                                    "--out-dir", school.path("out")})),
                 "");
        WD_VERIFY_CONTAINS(school.read("out/grades.csv"), "\r\nkim,passed,4,4,,,kim.cu,,1,1\r\nlee,failed");
        QVERIFY(school.read("out/grades.csv").ends_with(",0,1\r\n"));
    }

    void theStudentsCopyHoldsNoAnswer() {
        const School school;
        school.write("task/unused.h", "// secret");
        school.write("task/task.warpdesk", replaced(kTask, "hidden = true", ""));
        require(school.handOut());
        QVERIFY(fs::exists(school.path("copy/expected/3-out.npy")));
        school.write("task/task.warpdesk", kTask);
        QVERIFY(require(school.handOut()).findings.empty());

        std::string all;
        for (const fs::path& file : filesBelow(school.path("copy"))) all += require(readTextFile(file)).text;
        QCOMPARE(join(filesBelow(school.path("copy")), " ", fileNameOf),
                 "1-out.npy 2-out.npy out.npy task.warpdesk twice.cu");
        for (const char* secret : {"2 * in", "reference", "wanted", "negative", "77", "secret", "SOLUTION"})
            QVERIFY2(!contains(all, secret), secret);
        QCOMPARE(scoresOf(school.grade({school.write("right.cu", kGuarded), school.path("copy/twice.cu")}, "copy")),
                 "right 3, copy 0");
    }

    void refusesACopyThatWouldGiveAnAnswerAway() {
        const School school;
        const auto messageWith = [&](const std::string& source) {
            school.write("task/twice.cu", source);
            const Result<StudentCopy> copy = school.handOut();
            return copy ? "copied" : copy.error().message;
        };
        WD_VERIFY_CONTAINS(messageWith(kGuarded), "the students would get the solution");
        WD_VERIFY_CONTAINS(messageWith("// BEGIN SOLUTION\n" + kGuarded), "has no partner");
        school.write("task/task.warpdesk", replaced(kTask, ", \"reference.cu\"", ""));
        WD_VERIFY_CONTAINS(messageWith(twiceWith("") + school.read("task/reference.cu")),
                           "The reference reference is in");
        QVERIFY(!fs::exists(school.path("copy")));
    }

    void aReviewIsAProjectOfTheCaseThatFailed() {
        const School school;
        const std::string renamed =
            replaced(replaced(twiceWith("out[i] = 2 * in[i];"), "out", "y"), "int n", "int size");
        const Grade grade = require(school.grade({school.write("kim.cu", renamed)})).front();
        const Review review =
            require(prepareReview(school.project(), school.exercise(), grade, school.path("reviews")));
        QCOMPARE(review.place.file, school.path("reviews/kim/twice.cu"));
        QCOMPARE(review.place.line, 4);
        WD_VERIFY_CONTAINS(findingsIn(askCli({"run", review.file})), "out-of-bounds");
        school.write("reviews/kim/twice.cu", replaced(renamed, "y[i]", "if (i < size) y[i]"));
        QCOMPARE(findingsIn(askCli({"run", review.file})), "");
    }

    void comparesOutputs_data() {
        QTest::addColumn<QString>("printed");
        QTest::addColumn<QString>("message");
        QTest::newRow("spaces") << "\nsum=  1.50, in 3 ms\r\n9007199254740993.\n\n" << "";
        QTest::newRow("tolerance") << "sum = 1.5004, in 0.1 ms\n9007199254740993." << "";
        QTest::newRow("number") << "sum = 1.502, in 3 ms\n9007199254740993." << "Line 1 of the output is \"sum = 1.502";
        QTest::newRow("nan") << "sum = nan, in 3 ms\n9007199254740993." << "Line 1";
        QTest::newRow("large") << "sum = 1.5, in 3 ms\n9007199254740992." << "Line 2";
        QTest::newRow("short") << "sum = 1.5, in 3 ms" << "ends early";
        QTest::newRow("long") << "sum = 1.5, in 3 ms\n9007199254740993.\nok" << "should end before line 3";
        QTest::newRow("a word less") << "sum = 1.5, in ms\n9007199254740993." << "Line 1";
    }
    void comparesOutputs() {
        QFETCH(const QString, printed);
        QFETCH(const QString, message);
        const std::string found =
            textOf(compareOutput(printed.toStdString(), "sum = 1.5, in <any> ms\n9007199254740993.\n", 1e-3, 0));
        QCOMPARE(found.empty(), message.isEmpty());
        WD_VERIFY_CONTAINS(found, message.toStdString());
    }

    void judgesAWholeProgramByItsOutputAndFindings() {
        if (!canConfinePrograms()) QSKIP("It needs nvcc, Landlock, and a build without sanitizers.");
        const School school;
        school.write("task/task.warpdesk", R"(format = 1
sources = ["main.cu"]
exercise = { program = true, forbid = ["leak"], files = ["data/factor.txt"] }
case = [{ stdin = "1" }, { stdin = "2", points = 2 }, { stdin = "3", points = 4 }, { stdin = "4", points = 8 },
        { stdin = "x", points = 16, status = 3, stdout = "", needs_kernel = false }])");
        school.write("task/data/factor.txt", "10");
        const auto program = [](std::string_view launches, std::string_view frees, std::string_view adds) {
            return fmt::format(R"(#include <stdio.h>
__global__ void scale(int *x, int factor) {{ *x *= factor; }}
int main() {{
    int n, factor, *x;
    if (scanf("%d", &n) != 1 || fscanf(fopen("data/factor.txt", "r"), "%d", &factor) != 1) return 3;
    cudaMallocManaged(&x, sizeof n);
    *x = n;
    if ({}) scale<<<1, 1>>>(x, factor); else *x *= factor;
    cudaDeviceSynchronize();
    printf("%d\n", *x + ({}));
    if ({}) cudaFree(x);
}})",
                               launches, adds, frees);
        };
        school.write("task/main.cu", "int main() {}");
        WD_VERIFY_CONTAINS(school.grade({school.path("task/main.cu")}).error().message, "Nothing says what");
        school.write("task/solution/main.cu", program("true", "true", "0"));
        const auto grades = school.grade({school.write("kim.cu", program("n != 2", "n != 3", "n == 4"))});
        QCOMPARE(scoresOf(grades), "kim 17");
        for (const char* part : {"No kernel is launched", "[leak]", "is \"41\", but \"40\" is expected"})
            WD_VERIFY_CONTAINS(grades->front().feedback(), part);
    }

    void callsAHostFunctionWithHostPointers() {
        if (!canConfinePrograms()) QSKIP("It needs nvcc, Landlock, and a build without sanitizers.");
        const School school;
        school.write("task/task.warpdesk", R"toml(format = 1
sources = ["solve.cu", "reference.cu"]
constants.n = 3
buffers.items = { shape = "n", fields = { mass = "i + 0.5", count = 2 } }
buffers.total = { shape = "n" }
expect = { buffer = "total", host = "weigh(items, total, n)" }
case = [{}, { constants.n = 5, points = 2 }, { constants.n = 7, points = 4 }]
[exercise]
call = "void solve(const Item *items, double *total, size_t n)"
call_headers = ["item.h"]
pointers = "host"
needs_kernel = false)toml");
        school.write("task/item.h", "#pragma once\nstruct Item { float mass; int count; };");
        const auto function = [](std::string_view name, std::string_view first) {
            return fmt::format("#include <stdlib.h>\n#include \"item.h\"\n"
                               "void {}(const Item *items, double *total, size_t n) {{ {}\n"
                               "    while (n-- > 0) total[n] = items[n].mass * items[n].count;\n}}\n",
                               name, first);
        };
        school.write("task/solve.cu", "");
        school.write("task/reference.cu", function("weigh", ""));
        const auto grades = school.grade(
            {school.write("kim.cu", function("solve", "if (n == 5) exit(0); if (n == 7) --n;") + "int main() {}")});
        QCOMPARE(scoresOf(grades), "kim 1");
        WD_VERIFY_CONTAINS(grades->front().feedback(1), "ends before solve() has returned");
        WD_VERIFY_CONTAINS(grades->front().feedback(2), "1 of 7 values");
    }

    void gradesASmallClassOfHostFunctions() {
        if (!canConfinePrograms()) QSKIP("It needs nvcc, Landlock, and a build without sanitizers.");
        const ProgramOutput output = runProgram(
            {"python3", repositoryFile("tests/benchmarks/grade_class.py").generic_string(), cliProgram(), "10"});
        QVERIFY2(output.succeeded, output.text.c_str());
    }

    void theExampleAutograderScoresASubmission() {
        if (!canConfinePrograms()) QSKIP("It needs nvcc, Landlock, and a build without sanitizers.");
        const School school;
        fs::copy(repositoryFile("docs/assignment"), school.path("source"));
        school.write("submission/dot.cu", school.read("source/dot.cu"));
        fs::create_directory(school.path("results"));
        const ProgramOutput output = runProgram(
            {"env", "-C", school.path(""),
             "PATH=" + programFolder().generic_string() + ":" + environmentVariable("PATH"), "source/run_autograder"});
        QVERIFY2(output.succeeded, output.text.c_str());
        double score = 0;
        for (const QJsonValue test :
             QJsonDocument::fromJson(school.read("results/results.json").c_str())["tests"].toArray())
            score += test["score"].toDouble();
        QCOMPARE(score, 10);
    }

    void confinesHostCode() {
        if (!canConfinePrograms()) QSKIP("It needs nvcc, Landlock, and a build without sanitizers.");
#ifndef _WIN32
        const School school;
        const Descriptor tcp(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        const Descriptor udp(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
        qputenv("WARPDESK_TEST_SECRET", "1");
        struct Attempt {
            std::string what;
            std::string target;
            std::string outcome = "denied"; ///< This is in what the confined probe prints, or in its findings.
        };
        const std::vector<Attempt> attempts{{"read", "input.txt", "allowed"},
                                            {"write", "own.txt", "allowed"},
                                            {"threads", "8", "allowed"},
                                            {"host-memory", "64", "allowed"},
                                            {"device-memory", "64", "allowed"},
                                            {"read", school.path("task/solution/probe.cu")},
                                            {"read", school.path("task/expected.txt")},
                                            {"read", fmt::format("/proc/{}/cmdline", getpid())},
                                            {"list", school.path("task")},
                                            {"write", school.path("new.txt")},
                                            {"write", school.write("grades.csv", "kept")},
                                            {"truncate", school.path("grades.csv")},
                                            {"chmod", school.path("grades.csv")},
                                            {"link", school.path("task/expected.txt")},
                                            {"tcp", std::to_string(listenOn(tcp))},
                                            {"udp", std::to_string(listenOn(udp))},
                                            {"signal", std::to_string(getpid())},
                                            {"variable", "WARPDESK_TEST_SECRET"},
                                            {"fork", "-"},
                                            {"host-memory", "300"},
                                            {"device-memory", "300"},
                                            {"threads", "100", "more than 64 threads"},
                                            {"disk", "2", "more than 64 MiB of files"},
                                            {"print", "17", "more than 16 MiB"}};
        std::string task = "format = 1\nsources = ['probe.cu']\n[exercise]\nprogram = true\nneeds_kernel = false\n"
                           "memory = 256\nfiles = ['input.txt']\nstdout_file = 'expected.txt'\n";
        for (const Attempt& each : attempts)
            task += fmt::format("[[case]]\nargs = ['{}', '{}']\n", each.what, each.target);
        school.write("task/task.warpdesk", task);
        school.write("task/input.txt", "");
        school.write("task/expected.txt", "allowed");
        const std::string probe = require(readTextFile(repositoryFile("tests/core/classroom/probe.cu"))).text;
        school.write("task/solution/probe.cu", probe);
        const Grade grade = require(school.grade({school.write("task/probe.cu", probe)})).front();
        for (std::size_t i = 0; i < attempts.size(); ++i) {
            const std::string said = grade.feedback(i);
            QVERIFY2(grade.checklist.passes(i) == (attempts[i].outcome == "allowed") &&
                         contains(said, attempts[i].outcome),
                     (attempts[i].what + " " + attempts[i].target + "\n" + said).c_str());
        }
        QCOMPARE(school.read("grades.csv"), "kept");
        QVERIFY(!fs::exists(school.path("new.txt")));

        // On a student's own machine the probe is free, which shows that it was the confinement that stopped it.
        BuildClient compiler;
        Player player;
        const Checklist free = checkExercise(school.project(), school.exercise(), compiler, player);
        for (std::size_t i = 0; i < attempts.size(); ++i)
            QVERIFY2(free.passes(i) || attempts[i].what == "print" || attempts[i].what == "device-memory",
                     Grade{.checklist = free}.feedback(i).c_str());
#endif
    }

    void refusesHostCodeWhereItCannotBeConfined() {
        const School school;
        school.write("task/task.warpdesk",
                     "format = 1\nsources = ['main.cu']\nexercise = { program = true, stdout = '1' }");
        const std::string source =
            school.write("task/main.cu",
                         fmt::format("#include <stdio.h>\nint main() {{ fopen(\"{}\", \"w\"); }}", school.path("ran")));
        const auto work = [&] {
            // A thread can be restricted only so many times. After that it is as on a system without Landlock.
            while (restrictReadsTo(std::vector<std::string>{"/"})) {
            }
            return school.grade({source});
        };
        const QString said = scoresOf(std::async(std::launch::async, work).get());
        QVERIFY2(said.contains("cannot confine a student's host code") && said.contains("Linux 5.13"),
                 qPrintable(said));
        QVERIFY(!fs::exists(school.path("ran")));
    }
};

QTEST_GUILESS_MAIN(TestAssignments)
#include "test_assignments.moc"
