#include "classroom/grading.h"
#include "project/project_file.h"
#include "support/checks.h"
#include "support/paths.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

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

/// What a lesson's text has to say, where its starter has this fault.
const std::map<std::string, std::string> kWordsFor{{"race", "race"},
                                                   {"out-of-bounds", "out of bounds"},
                                                   {"expectation", "what is expected"},
                                                   {"stale-ptx", "stale"},
                                                   {"sectors_per_request", "sectors for each request"},
                                                   {"bank_conflicts", "bank conflicts"},
                                                   {"global_sectors", "global sectors"},
                                                   {"divergent_branches", "divergent branches"},
                                                   {"param-size", "size differs"},
                                                   {"param-layout", "layout"},
                                                   {"address-size", "address size"},
                                                   {"unresolved-extern", "unresolved"}};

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

    std::string path(const std::string& name) const { return m_folder.path() / name; }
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
    void lessons_data() {
        QTest::addColumn<QString>("folder");
        const std::vector<fs::path> folders = listFolder(repositoryFile("resources/lessons"));
        QVERIFY(folders.size() >= 14);
        for (const fs::path& folder : folders) QTest::newRow(folder.filename().c_str()) << folder.c_str();
    }
    void lessons() {
        QFETCH(QString, folder);
        const TemporaryFolder copy;
        fs::copy(folder.toStdString(), copy.path(), fs::copy_options::recursive);
        const std::vector<fs::path> files = listFolder(copy.path());
        const auto check = [&] {
            const Project project = require(readProject(*std::ranges::find_if(files, isProjectFile)));
            const Exercise exercise = require(readExercise(project));
            return std::pair(exercise, checkExercise(project, exercise, m_compiler, m_session));
        };
        QVERIFY(fs::exists(copy.path() / "picture.png"));

        const auto [exercise, starter] = check();
        QVERIFY(!starter.passes() && !exercise.starterFails.empty());
        const std::string text = join(splitLines(require(readTextFile(copy.path() / "lesson.md")).text), " ");
        for (const std::string& fault : exercise.starterFails) {
            QVERIFY2(std::ranges::count(starter.faults(), fault) > 0, Grade{.checklist = starter}.feedback().c_str());
            WD_VERIFY_CONTAINS(text, kWordsFor.at(fault));
        }

        fs::copy(copy.path() / "solution", copy.path(),
                 fs::copy_options::recursive | fs::copy_options::overwrite_existing);
        const Checklist solved = check().second;
        QVERIFY2(solved.passes() && solved.faults().empty(), Grade{.checklist = solved}.feedback().c_str());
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
    }

    void writesGradesFromTheCommandLine() {
        const Course course;
        const ProgramOutput output =
            runProgram({programFolder() / "warpdesk-cli", "grade", course.path("teacher/twice.warpdesk"),
                        course.write("=1+1, \"x\".cu", kRight), course.write("b.cu", kWrong), "--out-dir",
                        course.path("out"), "--json"});
        QVERIFY2(output.succeeded, output.text.c_str());
        const QJsonArray grades = QJsonDocument::fromJson(output.text.c_str())["grades"].toArray();
        QCOMPARE(grades[1].toObject()["result"].toString(), "failed");
        const std::string csv = require(readTextFile(course.path("out/grades.csv"))).text;
        WD_VERIFY_CONTAINS(csv, "\r\n\"'=1+1, \"\"x\"\"\",passed,4,4,,,");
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
