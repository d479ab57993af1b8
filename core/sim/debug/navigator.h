#pragma once

#include "sim/debug/breakpoints.h"
#include "sim/debug/replay.h"

namespace wd::sim {

/// Takes a launch to the moment that a command asks for: forwards by running it, and backwards by running it again.
class Navigator {
public:
    /// The outcome of a command.
    struct Arrival {
        ThreadId focus;
        std::string reason;
        bool hasArrived = true;
        Findings findings;
        std::optional<BufferByte> cell;
    };

    Navigator(const LoadedLaunch& loaded, const SourceMap& sources, const ptx::DebugInfo& info);

    /// It returns soon after `interruption` is requested. `firstArea` is the id of the first shared MemoryArea.
    Arrival perform(const DebugCommand& command, BufferId firstArea, std::stop_token interruption);
    Replay& replay() { return *m_replay; }

private:
    /// A moment that is known to be worth stopping at.
    struct Stop {
        InstructionCount instructionCount = 0;
        ThreadId thread;
        std::string reason;
    };
    class StopDetector;
    struct Line {
        Site site;
        std::uint32_t depth;

        bool operator==(const Line&) const = default;
    };

    ThreadId idOf(const Block& block, std::uint32_t thread) const;
    bool isFocusActive(const Block& block) const;
    std::optional<Line> lineOfFocus() const;
    Line lineAt(const Block& block, const Op& op) const;
    /// The moment of the next instruction to run; past all others at the end.
    InstructionCount now() const { return m_replay->hasEnded() ? UINT64_MAX : m_replay->instructionCount(); }

    void restart();
    void run(const Replay::Test& test, Observer* guest = nullptr);
    void goTo(const Stop& stop);
    /// Runs forwards until the focused thread passes the test, or something else is worth a stop.
    void advance(const Replay::Test& isFocusThere, bool stopsForOthers, bool looksForNan = false);
    /// Runs again up to now, and goes to the last stop that `visit` or the guest notes in `last`.
    void retreat(std::optional<Stop>& last, const Replay::Test& visit, Observer* guest, std::string failure);

    void step(const DebugCommand& command);
    void stepBack(bool byInstruction);
    void continueBack();
    void visitFocus();
    void goToFinding(const Finding& wanted, BufferId firstArea);
    void goToLastWrite(BufferByte byte, BufferId firstArea);

    const LoadedLaunch& m_loaded;
    const SourceMap& m_sources;
    const ptx::DebugInfo& m_info;
    std::optional<Replay> m_replay;
    bool m_hasMoved = false;

    // Of the command in hand.
    std::stop_token m_interruption;
    Arrival m_arrival;
    std::optional<Breakpoints> m_breakpoints;
};

} // namespace wd::sim
