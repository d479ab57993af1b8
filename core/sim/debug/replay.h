#pragma once

#include "sim/exec/observer_host.h"
#include "sim/loaded_launch.h"

#include <semaphore>
#include <thread>

namespace wd::sim {

/// One run of a launch that can be held before any instruction. It goes only forwards; to go back, make another.
/// The launch has a host thread of its own, which runs only while a call here waits for it.
class Replay : Observer {
public:
    using Test = std::function<bool(Block& block, const Op& op)>;

    /// Puts the launch's memory back, and holds it before its first instruction.
    explicit Replay(const LoadedLaunch& loaded);
    ~Replay() override;

    /// Runs to the next instruction that passes the test, or to the end. `guest` sees accesses, faults, the ends of ops
    /// and pauses on the way.
    void runTo(const Test& test, Observer* guest = nullptr);

    bool hasEnded() const { return m_block == nullptr; }
    /// What ended it early.
    const std::optional<Finding>& fault() const { return m_fault; }
    InstructionCount instructionCount() const { return m_observers.instructionCount(); }
    const ObserverHost& observers() const { return m_observers; }
    const std::string& printed() { return m_printed += m_grid.takePrinted(); }
    /// How each shared variable was first accessed.
    const std::map<const Region*, ScalarType>& sharedTypes() const { return m_sharedTypes; }

    // While it is held.
    Block& block() const { return *m_block; }
    const Op& op() const { return *m_op; }

private:
    void before(Block& block, const Op& op) override;
    void after(Block& block, const Op& op) override { m_guest->after(block, op); }
    void onAccess(Block& block, const MemoryEvent& event) override;
    void onFault(Block& block, const Fault& fault) override { m_guest->onFault(block, fault); }
    void onPause(Block& block, Block::Pause pause) override { m_guest->onPause(block, pause); }

    ObserverHost m_observers;
    Grid m_grid;
    Observer m_nobody;
    Observer* m_guest = &m_nobody;
    const Test* m_test = nullptr;
    Block* m_block = nullptr;
    const Op* m_op = nullptr;
    std::optional<Finding> m_fault;
    std::string m_printed;
    std::map<const Region*, ScalarType> m_sharedTypes;
    bool m_isAbandoned = false;
    std::binary_semaphore m_mayRun{0};
    std::binary_semaphore m_isHeld{0};
    std::jthread m_thread;
};

} // namespace wd::sim
