#pragma once

#include "base/launch.h"
#include "sim/decode/local_arrays.h"
#include "sim/decode/program.h"

namespace wd::sim {

/// A buffer or a variable: the unit of bounds checking.
struct Region {
    std::string name;
    std::uint64_t sizeBytes = 0;
    std::uint32_t elementBytes = 0; ///< 0 where PTX knows only bytes.
    std::uint64_t offsetBytes = 0;  ///< In its space's storage: the module's, the block's or the frame's.
    std::byte* host = nullptr;      ///< For what all blocks share, once the launch has storage.
    std::optional<BufferId> buffer;
    std::optional<BufferId> shownAs; ///< For Occurrence::buffer.
    bool startsZeroed = false;       ///< Of shared memory that the driver clears.
};

/// The regions of one state space, spread as far apart as its addresses allow, so that an overrun never lands in a
/// neighbour. An address's high bits number the region; number 0 is left empty for null pointers.
struct Window {
    std::vector<Region> regions;
    int shift = 0;
    std::uint64_t storageBytes = 0;

    /// A region starts a quarter of the way into its share, which leaves room for negative indices.
    std::uint64_t addressOf(std::size_t index) const {
        return ((index + 1) << shift) + (std::uint64_t{1} << (shift - 2));
    }
    const Region* regionNear(std::uint64_t address) const {
        const std::uint64_t index = (address >> shift) - 1;
        return index < regions.size() ? &regions[index] : nullptr;
    }
    /// Wraps around for an address before the region.
    std::uint64_t offsetOf(std::uint64_t address) const { return address - addressOf((address >> shift) - 1); }
};

/// The virtual addresses of a kernel. No address that a kernel sees is one of the host's.
///
///     bits 56-63  the state space of a generic address; 0 for global
///     bits 32-55  of a local address, where its frame starts in the thread's stack
///     bits  0-31  of all but a global address, the region and the offset
class AddressMap {
public:
    static constexpr int kSpaceShift = 56;
    static constexpr int kFrameShift = 32;
    static constexpr std::uint64_t kWithinSpace = (std::uint64_t{1} << kSpaceShift) - 1;

    static constexpr std::uint64_t kMaxAccessBytes = 32;
    static constexpr std::uint64_t kHeapBytes = 8 << 20; ///< CUDA's default.

    /// For any purpose but running, each local array is a region of its own where its bounds are certain.
    AddressMap(const ptx::Module::Reach& reach, std::uint64_t dynamicSharedBytes, Purpose purpose);

    /// What cvta adds to an address in `space`.
    static constexpr std::uint64_t genericBase(ptx::Space space) {
        return space == ptx::Space::Global ? 0 : static_cast<std::uint64_t>(space) << kSpaceShift;
    }
    static constexpr ptx::Space spaceOf(std::uint64_t generic) {
        const auto space = static_cast<ptx::Space>(generic >> kSpaceShift);
        return space >= ptx::Space::Param && space <= ptx::Space::Const ? space : ptx::Space::Global;
    }

    /// Functions have addresses in no state space. They are even, since an odd pointer to a member means a virtual one.
    static constexpr std::uint64_t functionAddress(std::size_t routine) { return kFunctionBase + 2 * routine; }
    static constexpr std::uint64_t routineAt(std::uint64_t address) { return std::rotr(address - kFunctionBase, 1); }

    struct Placement {
        ptx::Space space; ///< Local for the parameters of a call.
        std::size_t index;
    };

    const Placement* find(const ptx::Variable& variable) const;
    const Window& window(ptx::Space space) const { return m_windows[static_cast<std::size_t>(space)]; }
    const Region& region(Placement place) const { return window(place.space).regions[place.index]; }
    /// A local variable's is that of a frame at the start of the stack.
    std::uint64_t addressOf(Placement place) const { return window(place.space).addressOf(place.index); }
    std::uint64_t frameBytes(const ptx::Function& function) const { return m_frameBytes.at(&function); }

    /// What to add to `reg + offsetBytes` for it to lie in its own array's region, where `reg` is a stack pointer.
    std::uint64_t shiftToLocalArray(const ptx::Function& function, std::uint32_t reg, std::uint64_t offsetBytes) const;

    /// The part of its frame that a function with an alloca has for that; null for another.
    const Placement* allocaRoomOf(const ptx::Function& function) const;

    // What the driver would supply.
    std::uint64_t heapAddress() const { return addressOf(m_heap); }
    std::uint64_t gridBarrierAddress() const { return addressOf(m_gridBarrier); }
    std::span<std::byte> gridBarrier() const { return {region(m_gridBarrier).host, region(m_gridBarrier).sizeBytes}; }
    std::uint64_t reservedSharedAddress() const { return addressOf(m_reservedShared); }

    /// Gives every variable of `space` its place in `storage`.
    void attach(ptx::Space space, std::byte* storage);
    /// Returns the buffer's address.
    std::uint64_t addBuffer(Region buffer);

private:
    static constexpr std::uint64_t kFunctionBase = std::uint64_t{0x7f} << kSpaceShift;

    Window& windowFor(ptx::Space space) { return m_windows[static_cast<std::size_t>(space)]; }
    void add(const ptx::Variable& variable, ptx::Space space, std::uint64_t& usedBytes);
    Placement reserve(ptx::Space space, std::string name, std::uint64_t sizeBytes);
    void layOutFrame(const ptx::Function& function);
    void splitDepot(const ptx::Function& function);
    void spreadOut(ptx::Space space);

    std::array<Window, static_cast<std::size_t>(ptx::Space::Tex) + 1> m_windows;
    std::map<const ptx::Variable*, Placement> m_placements;
    std::map<const ptx::Function*, std::uint64_t> m_frameBytes;
    std::map<const ptx::Function*, Placement> m_allocaRooms;
    /// With the index of the second array's region; the first keeps the depot's.
    std::map<const ptx::Function*, std::pair<LocalArrays, std::size_t>> m_localArrays;
    Placement m_heap{};
    Placement m_gridBarrier{};
    Placement m_reservedShared{};
};

} // namespace wd::sim
