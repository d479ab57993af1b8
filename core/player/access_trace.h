#pragma once

// Who touched a buffer, in the steps that the player's outputs have been through. These functions play those steps
// again on the CPU device.

#include "player/player.h"

namespace wd {

struct LastWrite {
    LastWriter author;
    std::size_t step = 0;
    BufferByte byte;  ///< It has the name that the buffer had in that step, which a swap may have changed since.
    std::string cell; ///< For example "y[2, 17]".
    std::string value;
    /// This is what the cell held before the replay, if that was another value. A GPU or a race can cause that.
    std::string valueOfRun;

    /// Returns text such as "Thread (3,0,0) of block (4,0,0) wrote 2.5 to y[1027]."
    std::string sentence() const;
    /// Returns that sentence as a note at the line of the write.
    Finding finding() const;
};

/// Returns nothing if no step wrote the byte.
Result<std::optional<LastWrite>> findLastWrite(Player& player, BufferByte byte, const std::stop_token& stop = {});
/// Makes a buffer for each TouchMap of a buffer. They last until the next run or debugging.
Result<std::vector<PlannedBuffer>> mapTouches(Player& player, BufferId id, const std::stop_token& stop = {});

} // namespace wd
