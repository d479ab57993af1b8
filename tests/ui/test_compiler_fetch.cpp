// A machine with no toolkit. In place of pip, a module links this machine's own where the wheels would go.

#include "compiler/toolkit.h"
#include "ui/problems/problems_panel.h"
#include "ui/signature/signature_panel.h"
#include "ui/support/user.h"

#include <QMessageBox>

using namespace wd;
using namespace wd::test;

class TestCompilerFetch : public QObject {
    Q_OBJECT

private slots:
    void compilesAfterOneClick() {
        const TemporaryFolder folder;
        const std::filesystem::path pip = folder.path() / "pip.py";
        qputenv("REAL_TOOLKIT", discoverToolkits().at(0).root.c_str());
        qputenv("PYTHONPATH", folder.path().c_str());
        qputenv("XDG_DATA_HOME", folder.path().c_str());
        qputenv("WARPDESK_CUDA", fetchedCompilerFolder().c_str());
        User user({{"k.cu", kAxpy}}, {"k.cu"});
        user.waitForBuild();
        QCOMPARE(user.problemCodes(), "toolkit-missing");
        user.photograph("no-compiler");

        require(writeFile(pip, "raise SystemExit('No route to the index')"));
        for (QWidget* panel : QWidgetList{&user.find<ui::ProblemsPanel>(), &user.find<ui::SignaturePanel>()}) {
            QAbstractButton* fetch = panel->findChild<QAbstractButton*>("fix");
            QVERIFY(fetch && fetch->text().startsWith("Fetch"));
            fetch->click();
            WD_VERIFY_CONTAINS(user.find<QMessageBox>().text().toStdString(), "No route to the index");
            delete &user.find<QMessageBox>();
        }

        require(writeFile(pip, "import os, sys\n"
                               "os.symlink(os.environ['REAL_TOOLKIT'], sys.argv[sys.argv.index('--target') + 1])"));
        user.clickFix("Fetch");
        User::waitFor([&] { return user.statuses() == "ok ok ok ok"; }, "the signature");
        QCOMPARE(user.problemCodes(), "");
    }
};

QTEST_MAIN(TestCompilerFetch)
#include "test_compiler_fetch.moc"
