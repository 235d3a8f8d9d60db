// Several devices walk in rounds: each runs until its own frontier is empty, and then tells the devices that
// know them which of its vertices have changed. Those are the receivers' next frontiers.
#pragma once

#include "graph/structure.hpp"

#include <optional>

namespace vex::detail {

class ghost_news {
public:
    explicit ghost_news(const graph_structure& whole);

    /// Returns, for each device, its numbers of the others' vertices that have a stamp. If `copies` is given,
    /// a vector with an item for each vertex that each device knows, their items travel with them.
    vector<vertex_id> send(const vector<std::uint32_t>& stamps, const std::optional<term>& copies = {}) const;

private:
    const graph_structure& whole_;
    vector<vertex_id> addresses_; ///< for each of the halo's picks, its number on the device that gets it
};

/// Of the items of the vertices that a device knows, those of its own.
buffer own_items(const graph_structure& whole, const vector_storage& copies, std::size_t part);

} // namespace vex::detail
