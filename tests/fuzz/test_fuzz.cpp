#include "fuzz/targets.h"
#include "os/files.h"
#include "support/checks.h"
#include "support/paths.h"

using namespace wd;

class TestFuzz : public QObject {
    Q_OBJECT

    static void addTargets() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t i = 0; i < fuzz::targets().size(); ++i) QTest::newRow(fuzz::targets()[i].name.data()) << i;
    }

    /// Says which input broke a property.
    static bool isAccepted(const fuzz::Target& target, const std::string& input) {
        try {
            return target.run(input);
        } catch (const std::logic_error& broken) {
            qFatal("%s\nfor: %s", broken.what(), QByteArray::fromStdString(input).toPercentEncoding(" \n").data());
        }
    }

private slots:
    /// tests/fuzz/found holds an input for each fault that fuzzing has found.
    void survivesWhatOnceBrokeIt() {
        int count = 0;
        for (const fuzz::Target& target : fuzz::targets())
            for (const auto& file : listFolder(test::repositoryFile("tests/fuzz/found") / target.name)) {
                isAccepted(target, require(readTextFile(file)).text);
                ++count;
            }
        QVERIFY(count > 0);
    }

    void acceptsOrRefusesSpoiltInput_data() { addTargets(); }
    /// WARPDESK_SEED chooses other mistakes.
    void acceptsOrRefusesSpoiltInput() {
        constexpr int kTries = 2000;
        QFETCH(std::size_t, index);
        const fuzz::Target& target = fuzz::targets()[index];
        const std::vector<std::string> seeds = target.seeds();
        std::mt19937 random(qEnvironmentVariableIntValue("WARPDESK_SEED"));
        int accepted = 0;
        for (int i = 0; i < kTries; ++i) {
            const std::string& seed = seeds[random() % seeds.size()];
            accepted +=
                isAccepted(target, target.isText && i % 2 ? fuzz::mistyped(seed, random) : fuzz::damaged(seed, random));
        }
        QVERIFY2(accepted > 0 && accepted < kTries, qPrintable(QString::number(accepted)));
    }
};

QTEST_GUILESS_MAIN(TestFuzz)
#include "test_fuzz.moc"
