#include "classroom/grade_files.h"
#include "classroom/grading.h"
#include "os/confinement.h"
#include "project/project_file.h"
#include "support/checks.h"
#include "support/command_line.h"
#include "support/installed.h"
#include "support/landlock.h"
#include "support/paths.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <future>

using namespace wd;
using namespace wd::test;
namespace fs = std::filesystem;

namespace {

constexpr const char* kProject = R"(format = 1
sources = ["twice.cu", "reference.cu"]
[buffers]
out = { shape = 64 }
in = { shape = 64, fill = "ramp" }
wanted = { shape = 64 }
[[launch]]
kernel = "twice"
grid = 1
block = 64
[[launch]]
kernel = "reference"
reference = true
grid = 1
block = 64
[[expect]]
buffer = "out"
equals = "wanted"
[exercise]
timeout = 1
)";

std::string kernelWith(const std::string& body) {
    return "#include \"factor.h\"\n__global__ void twice(int *out, const int *in)\n{\n    int i = threadIdx.x;\n    " +
           body + "\n}\n";
}

const std::string kRight = kernelWith("out[i] = FACTOR * in[i];");
const std::string kWrong = kernelWith("out[i] = in[i];");

/// Returns answers that keep a source's kernel and its parameters' names, and compute nothing.
std::map<std::string, std::string> junkFrom(const std::string& source) {
    const QRegularExpressionMatch kernel =
        QRegularExpression(R"((?s)(struct .*?\};)?\s*(__global__ void \w+\()(.*?)\))")
            .match(QString::fromStdString(source));
    const QString params = kernel.captured(3);
    const auto answer = [&](const QString& list, const QString& body) {
        return (kernel.captured(1) + kernel.captured(2) + list + ") {" + body + "}\n").toStdString();
    };
    const QRegularExpression pointer(R"((?:const )?\w+ \*(\w+))");
    QString zeroing;
    QString ones;
    for (const QRegularExpressionMatch& match : pointer.globalMatch(params)) {
        // Any lesson's buffers have as many elements as its launch has threads, or fewer where there is an `n`.
        zeroing += QString("if (t < count) ((int *)%1)[t] = 0;").arg(match.captured(1));
        ones += QString("if (t == 0) ((char *)%1)[0] = 1;").arg(match.captured(1));
    }
    const QString thread = "int t = ((blockIdx.y * gridDim.x + blockIdx.x) * blockDim.y + threadIdx.y) * blockDim.x + "
                           "threadIdx.x, count = " +
                           QString(params.contains("int n") ? "n * n;" : "1 << 30;");
    return {{"empty", answer(params, "")},
            {"bools", answer(QString(params).replace(pointer, "bool *\\1"), "")},
            {"bytes", answer(QString(params).replace(pointer, "char *\\1"), thread + ones)},
            {"zeroing", answer(params, thread + zeroing)},
            {"nothing", ""}};
}

/// A teacher's folder, with the right answer as its source.
class Course {
public:
    explicit Course(const std::string& moreKeys = {}) {
        write("teacher/twice.warpdesk", kProject + moreKeys);
        write("teacher/twice.cu", kRight);
        write("teacher/factor.h", "#define FACTOR 2\n");
        write("teacher/reference.cu",
              "__global__ void reference(int *wanted) { wanted[threadIdx.x] = 2 * threadIdx.x; }");
    }

    std::string path(const std::string& name) const { return (m_folder.path() / name).generic_string(); }
    std::string write(const std::string& name, const std::string& text) const {
        fs::create_directories(fs::path(path(name)).parent_path());
        require(writeFile(path(name), text));
        return path(name);
    }
    Result<std::vector<Grade>> grade(const std::vector<std::string>& paths) const {
        return attempt([&] {
            const Project project = require(readProject(path("teacher/twice.warpdesk")));
            return require(gradeClass(project, require(readExercise(project)), paths));
        });
    }
    QByteArray results(const std::vector<std::string>& paths) const {
        return QByteArray::fromStdString(join(require(grade(paths)), "; ", [](const Grade& one) {
            return fmt::format("{}: {}", one.submission.student, one.result());
        }));
    }

private:
    TemporaryFolder m_folder;
};

} // namespace

class TestClassroom : public QObject {
    Q_OBJECT
private slots:
    void junkPassesNoLesson_data() {
        QTest::addColumn<QString>("folder");
        for (const std::string name :
             {"threads", "reduction", "histogram", "heat", "stale-ptx", "padded-struct", "missing-helper"})
            QTest::newRow(name.c_str()) << repositoryFile("resources/lessons/" + name).generic_string().c_str();
    }
    void junkPassesNoLesson() {
        QFETCH(QString, folder);
        const Project project =
            require(readProject(std::ranges::min(listFolder(folder.toStdString()), std::greater(), isProjectFile)));
        const Exercise exercise = require(readExercise(project));
        const TextFile starter = require(readTextFile(project.resolve(project.sources.front())));
        const std::vector<TextFile> solution = readSolution(project);
        const TemporaryFolder students;
        const auto handIn = [&](const std::string& student, const TextFile& file) {
            fs::create_directory(students.path() / student);
            require(writeFile(students.path() / student / fileNameOf(file.path), file.text));
        };
        const TextFile& solved = solution.front().path == starter.path ? solution.front() : starter;
        for (const auto& [name, text] : junkFrom(solved.text)) {
            handIn(name, {starter.path, text});
            // In the signature puzzles, the right PTX beside a junk source must not pass either.
            std::vector<TextFile> texts{{starter.path, text}};
            std::ranges::copy_if(solution, std::back_inserter(texts), isPtxFile, &TextFile::path);
            const Checklist own = checkExercise(project, exercise, m_compiler, m_session, texts);
            QVERIFY2(!own.passes(), text.c_str());
            QVERIFY2(own.firstProblem()->code != Code::CompileError, Grade{.checklist = own}.feedback().c_str());
        }
        handIn("starter", starter);
        if (isProjectFile(solution.front().path))
            handIn("right", {starter.path, starter.text + require(readTextFile(project.resolve("petals.cu"))).text});
        else
            handIn("right", solution.front());
        const std::vector<Grade> grades =
            require(gradeClass(project, exercise, std::vector{students.path().generic_string()}));
        QCOMPARE(grades.size(), 7U);
        for (const Grade& grade : grades)
            QVERIFY2(grade.checklist.passes() == (grade.submission.student == "right"), grade.feedback().c_str());
    }

    void theTaskFixesTypesAndValues() {
        const Course course;
        // With the starter as the teacher's source, and the reference reading the input after the answer has run.
        course.write("teacher/twice.cu", kernelWith("((int *)in)[i] = 7;"));
        course.write(
            "teacher/reference.cu",
            "__global__ void reference(int *wanted, const int *in) { wanted[threadIdx.x] = 2 * in[threadIdx.x]; }");
        const std::string lead = "#define i threadIdx.x\n__global__ void twice";
        course.write("class/bools.cu", lead + "(bool *out, const bool *in) {}");
        course.write("class/count.cu", lead + "(int *out) { out[i] = 2 * i; }");
        course.write("class/floats.cu", lead + "(float *out, const float *in) { out[i] = 2 * i; }");
        course.write("class/kind.cu", lead + "(int *out, long in) { out[i] = 2 * i; }");
        course.write("class/renamed.cu", lead + "(unsigned *in, int *__restrict__ out) { in[i] = 2 * out[i]; }");
        course.write("class/zeroing.cu", lead + "(int *out, int *in) { in[i] = 0; }");
        QCOMPARE(course.results({course.path("class")}),
                 "bools: failed; count: failed; floats: failed; kind: failed; renamed: passed; zeroing: failed");
    }

    void aNumberMayHaveAnotherType() {
        const Course course;
        course.write("teacher/twice.warpdesk",
                     "format = 1\nsources = ['twice.cu']\nconstants.n = 3\nbuffers.x.shape = 1\n"
                     "[[launch]]\ngrid = 1\nblock = 1\n[[expect]]\nbuffer = 'x'\nfile = 'x.csv'");
        course.write("teacher/x.csv", "1.5\n");
        course.write("teacher/twice.cu", "__global__ void half(float *x, int n) {}");
        QCOMPARE(course.results({course.write("a.cu", "__global__ void half(int *x, int n) { *x = n / 2; }"),
                                 course.write("b.cu", "__global__ void half(float *y, double m) { *y = m / 2; }")}),
                 "a: failed; b: passed");
    }

    void aReferenceThatJudgesCannotBeFooled() {
        const Course course;
        const std::string judge = "__global__ void reference(int *wanted, const int *out, const int *in) {"
                                  "wanted[threadIdx.x] = out[threadIdx.x] != 2 * in[threadIdx.x]; }";
        course.write("teacher/twice.warpdesk", replaced(replaced(kProject, ", \"reference.cu\"", ""),
                                                        "\"out\"\nequals = \"wanted\"", "\"wanted\"\nvalue = 0"));
        course.write("teacher/twice.cu", kernelWith("") + judge);
        QCOMPARE(course.results({course.write("a.cu", kRight + judge),
                                 course.write("b.cu", kernelWith("((int *)in)[i] = 0;") + judge),
                                 course.write("c.cu", kWrong + replaced(judge, "2 * ", ""))}),
                 "a: passed; b: failed; c: failed");
    }

    void aStarterGivesTheRightValues_data() {
        QTest::addColumn<QString>("launches");
        QTest::addColumn<QString>("expectation");
        QTest::newRow("a setup makes the input") << "init f reference" << "buffer = 'out'\nequals = 'want'";
        QTest::newRow("the sides are reversed") << "f reference" << "buffer = 'want'\nequals = 'out'";
        QTest::newRow("a judge reads a writable input") << "f judge" << "buffer = 'want'\nvalue = 0";
        QTest::newRow("a judge follows a setup") << "init f judge" << "buffer = 'want'\nvalue = 0";
    }
    void aStarterGivesTheRightValues() {
        QFETCH(const QString, launches);
        QFETCH(const QString, expectation);
        std::string project = fmt::format("format = 1\nsources = ['k.cu']\n[buffers]\nx = {{ shape = 8, value = {} }}\n"
                                          "out.shape = 8\nwant.shape = 8\n[[expect]]\n{}\n",
                                          launches.startsWith("init") ? 0 : 3, expectation.toStdString());
        for (const QString& kernel : launches.split(' '))
            project += fmt::format("[[launch]]\nkernel = '{}'\ngrid = 1\nblock = 8\nreference = {}\n",
                                   kernel.toStdString(), kernel == "reference" || kernel == "judge");
        const auto source = [](std::string_view body, std::string_view first = "i + 1") {
            return fmt::format(
                "#define i threadIdx.x\n__global__ void init(int *x) {{ x[i] = {}; }}\n"
                "__global__ void f(int *out, int *x) {{ {} }}\n"
                "__global__ void reference(int *want, const int *x) {{ want[i] = 2 * x[i]; }}\n"
                "__global__ void judge(int *want, const int *out, const int *x) {{ want[i] = out[i] != 2 * x[i]; }}",
                first, body);
        };
        const Course course;
        course.write("teacher/twice.warpdesk", project);
        course.write("teacher/k.cu", source(""));
        course.write("class/empty.cu", source("", "0"));
        course.write("class/right.cu", source("out[i] = 2 * x[i];"));
        course.write("class/zeroing.cu", source("x[i] = 0;"));
        QCOMPARE(course.results({course.path("class")}), "empty: failed; right: passed; zeroing: failed");
    }

    void aCompileReadsOnlyItsOwnFiles_data() {
        QTest::addColumn<QString>("backend");
        for (const char* backend : {"nvrtc", "nvcc"}) QTest::newRow(backend) << backend;
    }
    void aCompileReadsOnlyItsOwnFiles() {
        QFETCH(QString, backend);
        if (backend == "nvcc" && !(hasNvcc() && hasLandlock()))
            QSKIP("There is no nvcc, or the system cannot confine it.");
        const Course course("[compile]\nbackend = '" + backend.toStdString() + "'\n");
        const std::string solution = course.write("teacher/twice.cu", kRight + "#warning secret\n");
        const auto including = [](const std::string& path) { return "#include \"" + path + "\"\n"; };
        const std::string mate = course.write("teacher/class/mate/all.h", kRight);
        course.write("teacher/class/mate/twice.cu", "#include <cstdio>\n#include <cuda_fp16.h>\n" + including("all.h"));
        course.write("teacher/class/loose.h", kRight);
        const std::map<std::string, std::string> cheats{
            {"full", including(solution)},
            {"host", including(solution) + "int main() {}"},
            {"macro", "#define P \"" + solution + "\"\n#include P\n"},
            {"up", including("../../../../../../.." + solution)},
            {"toolkit", "#include <../../../../../../../../.." + solution + ">\n"},
            {"proc", including("/proc/self/root" + solution)},
            {"classmate", including(mate)},
            {"nearby", including("class/mate/all.h")},
            {"lone", including("loose.h")},
            {"probe", "#if __has_include(\"" + solution + "\")\n" + kRight + "#endif\n"}};
        for (const auto& [name, text] : cheats) course.write("teacher/class/" + name + ".cu", text);
        course.write("teacher/class/linked/twice.cu", including("mine.h"));
        if (!kOnWindows) { // A link needs a privilege there.
            fs::create_symlink(solution, course.path("teacher/class/linked/mine.h"));
            fs::create_symlink(solution, course.path("teacher/class/link.cu"));
            fs::create_directory_symlink("mate", course.path("teacher/class/twin"));
        }
        const std::vector<Grade> grades = require(course.grade({course.path("teacher/class")}));
        QCOMPARE(grades.size(), cheats.size() + (kOnWindows ? 2 : 4));
        for (const Grade& grade : grades)
            QVERIFY2(grade.checklist.passes() == (grade.submission.student == "mate") &&
                         !contains(grade.feedback(), "secret"),
                     grade.feedback().c_str());
    }

    void aCompileIsDiscardedWhereTheSystemCannotConfineIt() {
        const Course course;
        const std::string solution = course.path("teacher/twice.cu");
        const auto outcome = [&](const std::string& text, Backend backend) {
            const auto work = [&] {
                // A thread can be restricted only so many times. After that it is as on a system without Landlock.
                while (restrictReadsTo(std::vector<std::string>{"/"})) {
                }
                return build(
                    {.sources = {.files = {{course.write("own/k.cu", text), text}}, .options = {.backend = backend}},
                     .readablePaths = std::vector{course.path("own")}});
            };
            const Build built = std::async(std::launch::async, work).get();
            return textOf(built.findings) + built.ptx.text;
        };
        WD_VERIFY_CONTAINS(outcome("__global__ void k() {}", Backend::Automatic), ".entry");
        for (const std::string& path : {solution, "../teacher/twice.cu" + std::string()}) {
            const std::string said = outcome("#include \"" + path + "\"\n", Backend::Automatic);
            QVERIFY2(contains(said, "neither its own nor the task's") && !contains(said, ".entry"), said.c_str());
        }
        QVERIFY(!contains(outcome("__global__ void k() {}", Backend::Nvcc), ".entry"));
    }

    void aHandedInHeaderIsTheOneCompiled() {
        const Course course("submit = ['factor.h']");
        course.write("a/factor.h", "#define FACTOR (1 + 1)\n");
        course.write("b/factor.h", "#define FACTOR 3\n");
        QCOMPARE(course.results({course.path("a"), course.path("b")}), "a: passed; b: failed");
    }

    void gradingOneStudentAgainUpdatesOneRow() {
        const Course course;
        const auto grade = [&](const std::string& project, const CommandLine& words) {
            CommandLine command{"grade", course.path(project), "--out-dir", course.path("out")};
            command.insert(command.end(), words.begin(), words.end());
            return findingsIn(askCli(command));
        };
        const auto rows = [&] {
            const std::string csv = require(readTextFile(course.path("out/grades.csv"))).text;
            return join(splitLines(csv), " ",
                        [](std::string_view row) { return row.substr(0, row.find(',', row.find(',') + 1)); });
        };
        const std::string project = "teacher/twice.warpdesk";
        QCOMPARE(grade(project, {course.write("1/kim.cu", kWrong), course.write("2/kim.cu", kWrong),
                                 course.write("lee.cu", kWrong)}),
                 "");
        QCOMPARE(grade(project, {course.write("2/kim.cu", kRight)}), "");
        QCOMPARE(grade(project, {course.write("late/lee.cu", kRight), course.write("max.cu", kRight)}), "");
        const std::string all = "student,result kim,failed kim (2),passed lee,passed max,passed";
        QCOMPARE(rows(), all);

        course.write("teacher/week2.warpdesk", kProject);
        WD_VERIFY_CONTAINS(grade("teacher/week2.warpdesk", {course.path("max.cu")}),
                           "not a table of this task's grades");
        course.write("out/feedback/max.txt", "See me after class.");
        WD_VERIFY_CONTAINS(grade(project, {course.write("max.cu", kWrong)}), "max.txt would be replaced");
        QCOMPARE(rows(), all);
        course.write("out/grades.csv", "student,mark\n");
        WD_VERIFY_CONTAINS(grade(project, {course.path("lee.cu")}), "grades.csv would be replaced");
        QCOMPARE(grade(project, {course.path("lee.cu"), "--force"}), "");
        QCOMPARE(rows(), "student,result lee,failed");
    }

    void gradesEveryoneWhateverTheyHandIn() {
        const Course course;
        const std::vector<std::string> paths{
            course.write("a.cu", kernelWith("while (((volatile int *)out)[i] == 0) {}")),
            course.write("b.cu", kernelWith("out[i] = ;")),
            course.write("c.cu", kernelWith("out[i + 64] = 1;")),
            course.write("d.cu", kernelWith("__shared__ volatile int s; s = i; out[i] = 2 * i + (s < 0);")),
            course.write("e.cu", std::string("\x7f"
                                             "ELF\0\xff",
                                             6)),
            course.write("f.cu", "__global__ void other() {}"),
            course.write("g.cu", "#include \"twice.cu\"\n"),
            course.path("absent.cu"),
            course.write("h.cu", "\xEF\xBB\xBF// caf\xE9\r\n" + kRight + "int main() { return 0; }"),
        };
        const std::vector<Grade> grades = require(course.grade(paths));
        QCOMPARE(
            QByteArray::fromStdString(join(grades, ", ", &Grade::result)),
            "timeout, does not compile, failed, failed, does not compile, failed, does not compile, missing, passed");
        QVERIFY(grades[1].remark().starts_with("twice.cu:5: "));
        QVERIFY(grades[2].checklist.faults() == std::vector<std::string>{"out-of-bounds"});
        QVERIFY(grades[3].checklist.faults() == std::vector<std::string>{"race"});
        QCOMPARE(grades[3].checklist.count(Checklist::Outcome::Passed), 3);
        for (const Grade& grade : grades)
            QVERIFY2(grade.result() == "missing" || !contains(grade.feedback(), "/tmp"), grade.feedback().c_str());
    }

    void findsEachStudentsFiles() {
        const Course course;
        course.write("class/a/twice.cu", kRight);
        course.write("class/b/hw 1/Twice.cu", "#include \"mine.h\"\n" + kRight);
        course.write("class/b/hw 1/mine.h", "");
        course.write("class/b/__MACOSX/twice.cu", "junk");
        course.write("class/c/final.cu", kRight);
        course.write("class/d/notes.txt", "");
        course.write("class/e.cu", kWrong);
        course.write("class/list.txt", "");
        // Neither the reference nor a header of the teacher's can be replaced.
        course.write("class/f/twice.cu", kRight.substr(0, kRight.find("FACTOR")) + "in[i]; }");
        course.write("class/f/reference.cu",
                     "__global__ void reference(int *wanted) { wanted[threadIdx.x] = threadIdx.x; }");
        course.write("class/a/factor.h", "#error");
        QCOMPARE(course.results({course.path("class")}),
                 "a: passed; b: passed; c: passed; d: missing; e: failed; f: failed");
        QCOMPARE(
            course.results({course.path("class/a/twice.cu"), course.path("class/f/twice.cu"), course.path("class/a/")}),
            "a: passed; f: failed; a (2): passed");
    }

    void blamesTheTeacherForTheProject() {
        const auto messageWith = [](const std::string& keys) {
            const Course course(keys);
            return course.grade({course.write("a.cu", kRight)}).error().message;
        };
        WD_VERIFY_CONTAINS(messageWith("at_most = { bank_conflict = 0 }"), "bank_conflict");
        WD_VERIFY_CONTAINS(messageWith("at_most = { instructions = -1 }"), "not a number");
        WD_VERIFY_CONTAINS(messageWith("submit = [\"other.cu\"]"), "other.cu");
        WD_VERIFY_CONTAINS(messageWith("[[expect]]\nbuffer = \"out\"\nfile = \"gone.npy\""), "gone.npy");
        WD_VERIFY_CONTAINS(messageWith("[Exercises]\ntimeout = 2"), "no table [Exercises]");

        const Course course("[sweeps]\nsample = 1");
        WD_VERIFY_CONTAINS(findingsIn(askCli({"run", course.path("teacher/twice.warpdesk")})), "Did you mean [sweep]?");
        course.write("teacher/twice.cu", kernelWith(""));
        course.write(
            "teacher/reference.cu",
            "__global__ void reference(int *wanted, const int *out) { wanted[threadIdx.x] = out[threadIdx.x]; }");
        WD_VERIFY_CONTAINS(course.grade({course.write("a.cu", kRight)}).error().message, "an empty one would pass");
    }

    void writesGradesFromTheCommandLine() {
        const Course course;
        // Windows allows no quotes in a file's name.
        const ProgramOutput output = runProgram(
            {(programFolder() / "warpdesk-cli").generic_string(), "grade", course.path("teacher/twice.warpdesk"),
             course.write(kOnWindows ? "=1+1, x.cu" : "=1+1, \"x\".cu", kRight), course.write("b.cu", kWrong),
             "--out-dir", course.path("out"), "--json"});
        QVERIFY2(output.succeeded, output.text.c_str());
        const QJsonArray grades = QJsonDocument::fromJson(output.text.c_str())["grades"].toArray();
        QCOMPARE(grades[1].toObject()["result"].toString(), "failed");
        const std::string csv = require(readTextFile(course.path("out/grades.csv"))).text;
        WD_VERIFY_CONTAINS(csv, fmt::format("\r\n\"'=1+1, {}\",passed,4,4,,,", kOnWindows ? "x" : "\"\"x\"\""));
        WD_VERIFY_CONTAINS(csv, "\r\nb,failed,3,4,expectation,\"In out, 63 of 64 values differ");
        WD_VERIFY_CONTAINS(require(readTextFile(course.path("out/feedback/b.txt"))).text,
                           "FAILED   Leaves the expected values in out");
    }

private:
    BuildClient m_compiler;
    Player m_session;
};

QTEST_GUILESS_MAIN(TestClassroom)
#include "test_classroom.moc"
