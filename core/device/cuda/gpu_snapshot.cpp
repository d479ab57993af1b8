#include "device/cuda/gpu_snapshot.h"

namespace wd::cuda {
namespace {

// The kernel compares single bytes, because a variable may have any size and alignment.
constexpr const char* kComparerPtx = R"(
.version 4.0
.target sm_30
.address_size 64

.visible .entry differs(.param .u64 one, .param .u64 other, .param .u64 size, .param .u64 verdict) {
    .reg .pred %isDone, %hasOther, %differs;
    .reg .u32 %block, %threads, %index, %a, %b;
    .reg .u64 %one, %other, %size, %at, %step, %address;
    ld.param.u64 %one, [one];
    ld.param.u64 %other, [other];
    ld.param.u64 %size, [size];
    setp.ne.u64 %hasOther, %other, 0;
    mov.u32 %threads, %ntid.x;
    mov.u32 %block, %ctaid.x;
    mov.u32 %index, %tid.x;
    mad.lo.u32 %index, %block, %threads, %index;
    cvt.u64.u32 %at, %index;
    mov.u32 %block, %nctaid.x;
    mul.wide.u32 %step, %block, %threads;
    mov.u32 %b, 0;
again:
    setp.ge.u64 %isDone, %at, %size;
    @%isDone ret;
    add.u64 %address, %one, %at;
    ld.global.u8 %a, [%address];
    add.u64 %address, %other, %at;
    @%hasOther ld.global.u8 %b, [%address];
    add.u64 %at, %at, %step;
    setp.ne.u32 %differs, %a, %b;
    @!%differs bra again;
    ld.param.u64 %address, [verdict];
    st.global.u8 [%address], 1;
    ret;
})";
constexpr unsigned kComparerThreads = 256;
constexpr std::uint64_t kComparerBlocks = 2048;

} // namespace

MemoryComparer::MemoryComparer(const Driver& driver)
    : m_driver(driver), m_module(driver.moduleUnload), m_verdict(driver.memFree) {
    driver.check(driver.moduleLoadDataEx(m_module.out(), kComparerPtx, 0, nullptr, nullptr));
    driver.check(driver.moduleGetFunction(&m_kernel, m_module.get(), "differs"));
    driver.check(driver.memAlloc(m_verdict.out(), 1));
}

bool MemoryComparer::differs(MemoryRange range, DevicePointer other) {
    const auto blocks = static_cast<unsigned>(std::min(range.sizeBytes / kComparerThreads + 1, kComparerBlocks));
    std::array<void*, 4> params{&range.start, &other, &range.sizeBytes, m_verdict.out()};
    m_driver.check(m_driver.memsetD8(m_verdict.get(), 0, 1));
    m_driver.check(
        m_driver.launchKernel(m_kernel, blocks, 1, 1, kComparerThreads, 1, 1, 0, nullptr, params.data(), nullptr));
    std::byte verdict{};
    m_driver.download({&verdict, 1}, m_verdict.get());
    return verdict != std::byte{0};
}

GpuSnapshot::GpuSnapshot(const Driver& driver, MemoryComparer& comparer, std::span<const MemoryRange> ranges)
    : m_driver(driver) {
    for (const MemoryRange& range : ranges) {
        Copy& copy = m_copies.emplace_back(Copy{range, Owned(driver.memFree)});
        if (!comparer.differs(range, 0)) continue;
        if (driver.memAlloc(copy.onGpu.out(), range.sizeBytes) == Status::Success) {
            driver.check(driver.memcpyDtoD(copy.onGpu.get(), range.start, range.sizeBytes));
        } else {
            copy.onHost = ZeroedMemory(range.sizeBytes);
            driver.download(copy.onHost.span(), range.start);
        }
    }
}

void GpuSnapshot::dropUnchanged(MemoryComparer& comparer) {
    for (Copy& copy : m_copies) copy.isNeeded = copy.onHost.data() || comparer.differs(copy.range, copy.onGpu.get());
}

void GpuSnapshot::restore() const {
    for (const auto& [range, onGpu, onHost, isNeeded] : m_copies) {
        if (!isNeeded) continue;
        if (onGpu.get())
            m_driver.check(m_driver.memcpyDtoD(range.start, onGpu.get(), range.sizeBytes));
        else if (onHost.data())
            m_driver.upload(range.start, onHost.span());
        else
            m_driver.check(m_driver.memsetD8(range.start, 0, range.sizeBytes));
    }
}

} // namespace wd::cuda
