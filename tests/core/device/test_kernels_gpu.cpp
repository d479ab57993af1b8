#include "compiler/toolkit.h"
#include "core/device/kernel_cases.h"

class TestKernelsGpu : public QObject {
    Q_OBJECT

    wd::test::Bench m_bench;

private slots:
    void initTestCase() {
        if (!m_bench.useGpu() || m_bench.device.computeCapability < 90)
            QSKIP("There is no GPU of compute capability 9.0 or later.");
    }
    void computes_data() { wd::test::addKernelRows(); }
    void computes() {
        // With CUDA 13.0's -G an H100 computes gridSync wrongly, even from nvcc's own cubin.
        const bool isMiscompiled = std::string_view(QTest::currentDataTag()) == "gridSync -G" &&
                                   m_bench.device.computeCapability == 90 &&
                                   wd::require(wd::chooseToolkit({})).version == 13000;
        wd::test::checkKernelRow(m_bench, false, isMiscompiled);
    }

    void gridTooLargeToSyncIsExplained() {
        const char* source =
            "#include <cooperative_groups.h>\n__global__ void k() { cooperative_groups::this_grid().sync(); }";
        WD_COMPARE_CODES(m_bench.run(source, {{2}, {256}}).findings, ""); // This leaves its barrier behind.
        WD_COMPARE_CODES(m_bench.run(source, {{100'000}, {256}}).findings, "launch-config");
    }
};

QTEST_GUILESS_MAIN(TestKernelsGpu)
#include "test_kernels_gpu.moc"
