#include "project/constants.h"
#include "project/project_file.h"
#include "support/bench.h"
#include "support/checks.h"
#include "support/paths.h"
#include "workbench/project_run.h"

using namespace wd;
using namespace wd::test;

namespace {

const std::string kSample = repositoryFile("tests/projects/format1.warpdesk").generic_string();

const std::string kKernels = R"(
struct Particle { float2 at; double mass; char tag; };
struct Array { float *data; int *size; int rank; };
__global__ void add(const float *a, const float *b, float *c, int n) { int i = threadIdx.x; if (i < n) c[i] = a[i] + b[i]; }
__global__ void weigh(Particle *p, double *out) { out[threadIdx.x] = p[threadIdx.x].mass * p[threadIdx.x].at.y + p[threadIdx.x].tag; }
__global__ void last(const Array *array, float **rows, float *out) { out[0] = array->data[*array->size - 1]; out[1] = rows[1][0]; }
__global__ void wide(unsigned long long key, unsigned long long *out) { *out = key; }
)";

const std::string kAdd = R"(
[constants]
n = 4
[buffers]
a = { shape = "n", fill = "random" }
b = { shape = "n", value = "i / 2" }
c = { shape = "n" }
[[launch]]
kernel = "add"
grid = 1
block = "n"
)";

} // namespace

class TestProject : public QObject {
    Q_OBJECT
    Bench m_bench;

    ProjectRun run(const Project& project, const RunOptions& options = {}) {
        return runProject(project, m_bench.compiler, m_bench.session, m_bench.device,
                          {.run = options, .replacements = {{"k.cu", kKernels}}});
    }

    ProjectRun run(const std::string& body) {
        const Result<Project> project = parseProject({"p.warpdesk", "format = 1\nsources = ['k.cu']\n" + body});
        return project ? run(*project) : ProjectRun{{project.error()}};
    }

    template <class T>
    std::vector<T> values(const ProjectRun& done, const std::string& name, Stage stage = Stage::Output) {
        const PlannedBuffer& buffer = *std::ranges::find(done.report.value().buffers, name, &PlannedBuffer::label);
        const Bytes bytes = require(m_bench.session.buffers().read(buffer.id, stage, 0, buffer.info.sizeBytes()));
        std::vector<T> typed(bytes.size() / sizeof(T));
        std::memcpy(typed.data(), bytes.data(), bytes.size());
        return typed;
    }

private slots:
    void runsTheFirstFormat() {
        const Project project = require(readProject(kSample));
        const ProjectRun done = run(project);
        WD_COMPARE_CODES(done.findings, "");
        QCOMPARE(done.report->stepsDone, 9U);
        QCOMPARE(done.report->differences.size(), 4U);
        QCOMPARE(values<float>(done, "total"), (std::vector<float>{-1, 1998000}));
        QCOMPARE(values<float>(done, "plate"), (std::vector<float>{0.5, 2, 0.25, 0.375, 1, 0.625, 0.75, 0.875}));
        QCOMPARE(done.report->plan->launches[0].operations, 1000.0);
        QCOMPARE(project.extraTables.at(0).find("limits.sizes")->texts, (std::vector<std::string>{"1", "2.5", "n"}));
        WD_COMPARE_CODES(run(project, {.repeat = 3}).findings, "");
    }

    void aNumberIsNotTheNameOfAConstant() {
        const Project project = require(
            parseProject({"p.warpdesk", "format = 1\nsources = ['k.cu']\n[constants]\n96 = 96\n7 = 8\n'1+1' = '1+1'\n"
                                        "n = 96\nm = 7\nsum = '1+1'"}));
        QCOMPARE(Constants(project).substituteInMacro("n, m, sum"), "96, 7, 2");
    }

    void savesAFileAsItWas() {
        const TextFile file = require(readTextFile(kSample));
        QCOMPARE(toToml(require(parseProject(file))), file.text);
    }

    void keepsAwkwardTextAndMovesItsPaths() {
        Project project = require(readProject(kSample));
        project.constants.set("a \"b\"\n", "1\\\t# é");
        project.launches[0].arguments.set("list", "{1,  {2, x[0]}}");
        project.launches[0].grid = "1,2";
        project.constants.set("small", "1e-05");
        const TemporaryFolder folder;
        const Project moved = project.movedTo((folder.path() / "deeper.warpdesk").generic_string());
        require(writeProject(moved));
        QCOMPARE(require(readProject(moved.path)), moved);
        // No relative path leads to another drive.
        QVERIFY(moved.sources[0].starts_with("..") ||
                std::filesystem::path(moved.sources[0]).root_name() != folder.path().root_name());
        QVERIFY(std::filesystem::equivalent(moved.resolve(moved.sources[0]), project.resolve(project.sources[0])));
    }

    void stepsThroughASequence() {
        const ProjectRun done = run(require(readProject(kSample)));
        for (const auto& [steps, calls] : {std::pair(4U, 8), std::pair(8U, 118), std::pair(6U, 18), std::pair(0U, 7)}) {
            require(m_bench.session.seek(steps));
            QCOMPARE(values<int>(done, "calls"), std::vector{calls});
        }
    }

    void reportsAFailedExpectation() {
        const std::string expect = "[[expect]]\nbuffer = 'c'\nvalue = 'a[i] + b[i] + (i == 2) / 8'\n";
        const ProjectRun done = run(kAdd + expect);
        WD_COMPARE_CODES(done.findings, "expectation");
        WD_VERIFY_CONTAINS(done.findings[0].message, "1 of 4 values differs; the worst is [2]");
        QCOMPARE(done.findings[0].where.line, 14);
        WD_COMPARE_CODES(run(kAdd + expect + "absolute = 0.126").findings, "");
        WD_COMPARE_CODES(run(kAdd + expect + "relative = 0.01").findings, "expectation");
        WD_COMPARE_CODES(run(kAdd + expect + "ulps = 2000000").findings, "");
    }

    void comparesWithAReferenceKernel() {
        const std::string reference = "[buffers.sum]\nshape = 'n'\n[[expect]]\nbuffer = 'c'\nequals = 'sum'\n"
                                      "[[launch]]\nkernel = 'add'\ngrid = 1\nblock = 4\nreference = true\n";
        WD_COMPARE_CODES(run(kAdd + reference + "args = ['b', 'a', 'sum', 4]").findings, "");
        WD_COMPARE_CODES(run(kAdd + reference + "args = ['b', 'a', 'sum', 3]").findings, "expectation");
    }

    void makesOnlyTheInputsThatChanged() {
        const std::string expect = "[[expect]]\nbuffer = 'c'\nvalue = 'a[i] + b[i]'\n";
        WD_COMPARE_CODES(run(kAdd + expect).findings, "");
        const std::uint64_t before = m_bench.session.suppliedCount();
        WD_COMPARE_CODES(run(kAdd + expect).findings, "");
        QCOMPARE(m_bench.session.suppliedCount(), before);
        std::string changed = kAdd;
        WD_COMPARE_CODES(run(changed.replace(changed.find("i / 2"), 5, "i / 4") + expect).findings, "");
        QCOMPARE(m_bench.session.suppliedCount(), before + 2);
    }

    void laysOutStructsAndPointers() {
        const ProjectRun done = run(R"(
            [buffers]
            p = { shape = 2, value = 1, fields = { mass = "i + 2", at.y = 10 } }
            weights = { shape = 2 }
            array = { values = ["samples", "size", 1] }
            samples = { values = [[1, 2], [3, 4]] }
            size = [3]
            rows = { shape = 2, value = "samples + 3 * i" }
            out = { shape = 2 }
            key = { shape = 1 }
            [constants]
            big = "18446744073709551615"
            [[launch]]
            kernel = "weigh"
            grid = 1
            block = 2
            args.out = "weights"
            [[launch]]
            kernel = "last"
            grid = 1
            block = 1
            [[launch]]
            kernel = "wide"
            grid = 1
            block = 1
            args = ["big", "key"])");
        WD_COMPARE_CODES(done.findings, "");
        QCOMPARE(values<double>(done, "weights"), (std::vector<double>{21, 31}));
        QCOMPARE(values<float>(done, "out"), (std::vector<float>{3, 4}));
        QCOMPARE(values<std::uint64_t>(done, "key"), std::vector{UINT64_MAX});
        QCOMPARE(toText(done.report->buffers[0].info), "struct 2");
    }

    void fitsFilesToTheKernel() {
        const TemporaryFolder folder;
        const auto place = [&](const std::string& name, const BufferInfo& info,
                               const std::vector<std::uint8_t>& bytes) {
            const std::span<const std::byte> all = std::as_bytes(std::span(bytes));
            require(writeDataFile(folder.path() / name, info,
                                  [&](std::uint64_t, std::uint64_t) { return Bytes(all.begin(), all.end()); }));
        };
        place("grey.png", {ScalarType::U8, {1, 2}}, {51, 255});
        place("bare.bin", {ScalarType::U8, {8}}, {0, 0, 0, 0x40, 0, 0, 0x40, 0x40});
        require(writeFile(folder.path() / "p.csv", "x;y;mass;tag\n1;2,5;4;7\n"));
        const auto runWith = [&](std::string_view image) {
            return run(fmt::format(R"(
                [buffers]
                a = {{ file = "{0}/grey.png"{1} }}
                b = {{ file = "{0}/bare.bin", shape = [2, 1] }}
                c = {{ shape = "a.size" }}
                p = {{ file = "{0}/p.csv" }}
                out = {{ shape = 1 }}
                [[launch]]
                kernel = "add"
                grid = 1
                block = 2
                args.n = "a.cols"
                [[launch]]
                kernel = "weigh"
                grid = 1
                block = 1)",
                                   folder.path().generic_string(), image));
        };
        WD_COMPARE_CODES(runWith("").findings, "arg-type");
        const ProjectRun done = runWith(", convert = true");
        WD_COMPARE_CODES(done.findings, "");
        QCOMPARE(values<float>(done, "c"), (std::vector<float>{2.2F, 4}));
        QCOMPARE(values<double>(done, "out"), std::vector{17.0});
    }

    void namesTheLineThatIsWrong_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("finding");
        for (const auto& [from, to, finding] : std::initializer_list<std::array<const char*, 3>>{
                 {"n = 4", "n = 4,5", "5: error: The project is not valid TOML"},
                 {"n = 4", "n = 'm + 1'\nm = 'n'", "depends on itself"},
                 {"shape = \"n\" }", "shape = 1e12 }", "Use smaller buffers"},
                 {"grid = 1", "gird = 1", "12: error: \"gird\" is not a key"},
                 {"grid = 1", "grid = 'n / 3'", "12: error: grid: \"n / 3\" comes to 1.33"},
                 {"grid = 1", "grid = 'size'", "there is no constant size"},
                 {"grid = 1", "grid = 1\nrepeat = 1e9", "at most 100000 launches"},
                 {"grid = 1", "grid = 1\nargs.d = 1", "13: error: add has no parameter d"},
                 {"grid = 1", "grid = 1\nargs.a = 'a + 5'", "pointed into at byte 20"},
                 {"grid = 1", "grid = 1\nargs.n = 'a'", "is given the buffer a"},
                 {"grid = 1", "grid = 1\nswap = ['a']", "pairs of buffers"},
                 {"[buffers]", "[bufers]", "Did you mean buffers?"},
                 {"\"add\"", "'subtract'", "11: error:"},
                 {"c = { shape = \"n\" }", "", "c: the launch gives it no value"},
                 {"c = { shape = \"n\" }", "c = {}", "9: error: c: it has no shape"},
                 {"c = { shape = \"n\" }", "c = { shape = 4, type = 'f64' }", "the kernel takes float"},
                 {"c = { shape = \"n\" }", "c = { shape = 4, values = [1] }", "takes 4 values, but is given 1"},
                 {"c = { shape = \"n\" }", "c = { file = 'none.npy' }", "file-missing"},
                 {"c = { shape = \"n\" }", "c = { shape = 2 }", "out-of-bounds"},
                 {"fill = \"random\"", "fill = 'ones', value = 2", "in two ways"},
                 {"i / 2", "i +", "8: error: b: \"i +\" cannot be computed"},
                 {"i / 2", "a[i + 1]", "b[3]: it reads a[4], but a has 4 values"},
                 {"i / 2", " ", "b: no value is given"},
                 {"i / 2", "b[i]", "depends on itself"},
                 {"[constants]", "[compile]\noptions = ['-ccbin=./x']\n[constants]", "needs-consent"}})
            QTest::addRow("%s", to) << from << to << finding;
    }

    void namesTheLineThatIsWrong() {
        QFETCH(const QString, from);
        QFETCH(const QString, to);
        QFETCH(const QString, finding);
        WD_VERIFY_CONTAINS(textOf(run(QString::fromStdString(kAdd).replace(from, to).toStdString()).findings),
                           finding.toStdString());
    }

    void refusesAnotherFormat() {
        WD_VERIFY_CONTAINS(parseProject({"p", "format = 2\nnovel = 1"}).error().fix, "newer");
        WD_VERIFY_CONTAINS(parseProject({"p", "sources = ['k.cu']"}).error().fix, "format = 1");
    }
};

QTEST_APPLESS_MAIN(TestProject)
#include "test_project.moc"
