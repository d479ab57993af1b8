#include "device/cuda/stopwatch.h"

#include "device/device.h"

#include <atomic>
#include <thread>

namespace wd::cuda {
namespace {

// `hold` gives up after 100 ms, since a launch can wait for the stream, as every launch does under a profiler.
// `sweep` reads 16 bytes a thread from zeros; its store never happens, and keeps the load from being dropped.
constexpr const char* kHelpers = R"(
.version 4.0
.target sm_30
.address_size 64

.visible .entry hold(.param .u64 release) {
    .reg .pred %waiting;
    .reg .u32 %word;
    .reg .u64 %address, %now, %deadline;
    ld.param.u64 %address, [release];
    mov.u64 %deadline, %globaltimer;
    add.u64 %deadline, %deadline, 100000000;
again:
    ld.volatile.u32 %word, [%address];
    mov.u64 %now, %globaltimer;
    setp.eq.u32 %waiting, %word, 0;
    setp.lt.and.u64 %waiting, %now, %deadline, %waiting;
    @%waiting bra again;
    ret;
}

.visible .entry sweep(.param .u64 zeros) {
    .reg .pred %differs;
    .reg .u32 %block, %size, %index;
    .reg .u64 %address, %low, %high;
    ld.param.u64 %address, [zeros];
    mov.u32 %block, %ctaid.x;
    mov.u32 %size, %ntid.x;
    mov.u32 %index, %tid.x;
    mad.lo.u32 %index, %block, %size, %index;
    mad.wide.u32 %address, %index, 16, %address;
    ld.global.v2.u64 {%low, %high}, [%address];
    setp.ne.u64 %differs, %low, %high;
    @%differs st.global.u64 [%address], %high;
    ret;
})";
constexpr unsigned kSweepThreads = 256;
constexpr std::uint64_t kSweptBytesPerBlock = std::uint64_t{kSweepThreads} * 16;
/// L2 does not evict strictly its oldest line, so one pass over its own size would leave some behind.
constexpr std::uint64_t kScratchToL2 = 4;
constexpr std::uint64_t kCopyBytes = std::uint64_t{1} << 30;

double medianOf(std::size_t count, const std::function<double()>& sample) {
    std::vector<double> samples(count);
    std::ranges::generate(samples, sample);
    return distributionOf(samples).median;
}

/// Lets a held stream go, however the scope ends.
class Hold {
public:
    explicit Hold(void* word) : m_word(*static_cast<std::uint32_t*>(word)) { m_word = 0; }
    ~Hold() { m_word = 1; }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;

private:
    std::atomic_ref<std::uint32_t> m_word;
};

} // namespace

Stopwatch::Stopwatch(const Driver& driver, std::uint64_t l2Bytes)
    : m_driver(driver), m_scratchBytes(alignUp(kScratchToL2 * l2Bytes + 1, kSweptBytesPerBlock)),
      m_start(driver.eventDestroy), m_end(driver.eventDestroy), m_pace(driver.eventDestroy),
      m_helpers(driver.moduleUnload), m_release(driver.memFreeHost), m_scratch(driver.memFree) {
    driver.check(driver.eventCreate(m_start.out(), 0));
    driver.check(driver.eventCreate(m_end.out(), 0));
    driver.check(driver.eventCreate(m_pace.out(), kEventWithoutTiming));
}

void Stopwatch::loadHelpers() {
    if (m_helpers.get()) return;
    m_driver.check(m_driver.moduleLoadDataEx(m_helpers.out(), kHelpers, 0, nullptr, nullptr));
    m_driver.check(m_driver.moduleGetFunction(&m_hold, m_helpers.get(), "hold"));
    m_driver.check(m_driver.moduleGetFunction(&m_sweep, m_helpers.get(), "sweep"));
    m_driver.check(m_driver.memHostAlloc(m_release.out(), sizeof(std::uint32_t), kHostMemoryMapped));
    // 1.3 µs on an H200, which would be 2.6% of a kernel of 50.
    m_eventsMs = medianOf(21, [this] { return heldMs([] {}, 0); });
}

void Stopwatch::enqueueBetweenEvents(const Work& work) const {
    m_driver.check(m_driver.eventRecord(m_start.get(), nullptr));
    work();
    m_driver.check(m_driver.eventRecord(m_end.get(), nullptr));
}

void Stopwatch::await(const Owned<Handle>& event, double timeoutSeconds) const {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    while (timeoutSeconds > 0 && m_driver.eventQuery(event.get()) == Status::NotReady) {
        const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - start;
        if (waited.count() > timeoutSeconds) throw Failure(timeoutFinding(timeoutSeconds));
        if (waited > 2ms) std::this_thread::sleep_for(100us);
    }
}

void Stopwatch::keepPace(double timeoutSeconds) const {
    await(m_pace, timeoutSeconds);
    m_driver.check(m_driver.eventRecord(m_pace.get(), nullptr));
}

double Stopwatch::awaitMs(double timeoutSeconds) const {
    await(m_end, timeoutSeconds);
    m_driver.check(m_driver.ctxSynchronize());
    float milliseconds = 0;
    m_driver.check(m_driver.eventElapsedTime(&milliseconds, m_start.get(), m_end.get()));
    return milliseconds;
}

double Stopwatch::roughMs(const Work& work, double timeoutSeconds) {
    enqueueBetweenEvents(work);
    return awaitMs(timeoutSeconds);
}

double Stopwatch::heldMs(const Work& work, double timeoutSeconds) {
    {
        const Hold hold(m_release.get());
        void* param = m_release.out(); // With unified addressing, the GPU knows it by the host's address.
        m_driver.check(m_driver.launchKernel(m_hold, 1, 1, 1, 1, 1, 1, 0, nullptr, &param, nullptr));
        enqueueBetweenEvents(work);
    }
    return awaitMs(timeoutSeconds);
}

double Stopwatch::exactMs(const Work& work, double timeoutSeconds) {
    loadHelpers();
    return std::max(0.0, heldMs(work, timeoutSeconds) - m_eventsMs);
}

void Stopwatch::flushL2() {
    // Writing the scratch buffer instead would leave dirty lines, whose write-back the kernel would be charged for.
    loadHelpers();
    if (!m_scratch.get()) {
        m_driver.check(m_driver.memAlloc(m_scratch.out(), m_scratchBytes));
        m_driver.check(m_driver.memsetD8(m_scratch.get(), 0, m_scratchBytes));
    }
    void* param = m_scratch.out();
    m_driver.check(m_driver.launchKernel(m_sweep, static_cast<unsigned>(m_scratchBytes / kSweptBytesPerBlock), 1, 1,
                                         kSweepThreads, 1, 1, 0, nullptr, &param, nullptr));
}

double Stopwatch::copyBytesPerSecond() {
    if (m_copyBytesPerSecond > 0) return m_copyBytesPerSecond;
    std::size_t freeBytes = 0;
    std::size_t totalBytes = 0;
    m_driver.check(m_driver.memGetInfo(&freeBytes, &totalBytes));
    const std::uint64_t sizeBytes = alignUp(std::min<std::uint64_t>(kCopyBytes, freeBytes / 4), kSweptBytesPerBlock);
    Owned<DevicePointer> memory(m_driver.memFree);
    // With so little room, the copy would measure the cache.
    if (sizeBytes < m_scratchBytes || m_driver.memAlloc(memory.out(), 2 * sizeBytes) != Status::Success) return 0;
    const Work copy = [&] { m_driver.check(m_driver.memcpyDtoD(memory.get() + sizeBytes, memory.get(), sizeBytes)); };
    m_copyBytesPerSecond = 2e3 * static_cast<double>(sizeBytes) / medianOf(7, [&] { return exactMs(copy, 0); });
    return m_copyBytesPerSecond;
}

} // namespace wd::cuda
