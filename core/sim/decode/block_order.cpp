#include "sim/decode/block_order.h"

#include <algorithm>

namespace wd::sim {
namespace {

using Nodes = std::vector<std::uint32_t>;

Nodes reversePostorder(const Successors& successors, std::uint32_t entry) {
    Nodes order;
    std::vector<bool> seen(successors.size());
    std::vector<std::pair<std::uint32_t, std::size_t>> path{{entry, 0}};
    seen[entry] = true;
    while (!path.empty()) {
        const std::uint32_t node = path.back().first;
        if (const std::size_t edge = path.back().second++; edge == successors[node].size()) {
            order.push_back(node);
            path.pop_back();
        } else if (const std::uint32_t next = successors[node][edge]; !seen[next]) {
            seen[next] = true;
            path.emplace_back(next, 0);
        }
    }
    std::ranges::reverse(order);
    return order;
}

} // namespace

// This is Kosaraju's algorithm, applied again inside each loop. In reverse postorder, the loop that a block heads
// consists of the unplaced blocks of the enclosing loop that can reach it.
std::vector<std::uint32_t> orderBlocks(const Successors& successors, std::uint32_t entry) {
    Nodes all = reversePostorder(successors, entry);
    std::vector<Nodes> predecessors(successors.size());
    std::vector<std::size_t> rank(successors.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        rank[all[i]] = i;
        for (const std::uint32_t next : successors[all[i]]) predecessors[next].push_back(all[i]);
    }

    struct Loop {
        Nodes members;
        std::size_t next = 0;
    };
    constexpr std::size_t kPlaced = SIZE_MAX;
    std::vector<std::size_t> depthOf(successors.size(), 0); // This is the depth of each block's open loop.
    std::vector<Loop> open{{std::move(all)}};
    Nodes order;
    while (!open.empty()) {
        const std::size_t depth = open.size() - 1;
        if (open.back().next == open.back().members.size()) {
            open.pop_back();
            continue;
        }
        const std::uint32_t header = open.back().members[open.back().next++];
        if (depthOf[header] != depth) continue;
        depthOf[header] = kPlaced;
        order.push_back(header);

        Nodes body{header};
        for (std::size_t i = 0; i < body.size(); ++i)
            for (const std::uint32_t previous : predecessors[body[i]]) {
                if (depthOf[previous] != depth) continue;
                depthOf[previous] = depth + 1;
                body.push_back(previous);
            }
        std::ranges::sort(body, {}, [&](std::uint32_t node) { return rank[node]; });
        open.push_back({std::move(body)});
    }
    return order;
}

} // namespace wd::sim
