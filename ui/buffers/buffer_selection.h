#pragma once

#include "buffers/plane.h"
#include "launch/run_plan.h"
#include "worker/protocol.h"

namespace wd::ui {

enum BufferForm : std::uint8_t { TableForm, ImageForm, LineForm, HistogramForm };
constexpr std::uint64_t kMostLines = 8; ///< A plot has a line for each of at most this many channels.

/// A selection is the part of a buffer that a view shows.
struct BufferSelection {
    std::string label;
    BufferInfo info{.shape = {0}};
    /// Unless a difference is shown, the other side is the input, which tells the cells that have changed.
    worker::Comparison of;
    bool isDifference = false;
    Plane plane;
};

/// An overlay is drawn over the picture of its target. Its map is another buffer in the worker, with a value for each
/// cell or each value of the target. Zero is transparent, or NaN in a categorical map.
struct Overlay {
    BufferId target = 0;
    PlannedBuffer map;
    bool isCategorical = false; ///< The map's numbers identify things, such as blocks.
};

/// This holds everything that the inspectors can show of one run.
struct RunBuffers {
    std::vector<PlannedBuffer> buffers;
    std::vector<PlannedExpectation> expectations;
    std::vector<Difference> differences; ///< A run that ended has one for each expectation.
    std::optional<Overlay> overlay;
    bool hasOutputs = false;
    std::size_t plannedCount = 0; ///< The buffers after so many are not the project's, so they cannot be edited.
};

} // namespace wd::ui
