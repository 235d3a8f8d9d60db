// How a graph is stored. Vertices are partitioned as a vector is, and each device holds the edges that enter
// its own, twice: by target and by source. An edge's value and its target are thus always on its device, and
// only what is known of its source has to travel. A device *knows* its own vertices and those sources, and
// numbers them in order. On one device those numbers are the ids.
//
// In-edges name their source by an ordinal, not by its id. Ordinals are in order of falling out-degree, so
// the items that most edges read lie side by side in the caches nearest to the processor.
#pragma once

#include "algorithms/each/halo.hpp"

#include <vexil/graph/graph.hpp>

#include <cstdint>
#include <deque>
#include <limits>
#include <mutex>
#include <optional>
#include <string>

namespace vex::detail {

/// A value that the first thread to ask for it makes. If making throws, the next call tries again.
template <class T>
class lazy {
public:
    template <class Make>
    const T& get(Make make) const {
        const std::scoped_lock lock(mutex_);
        if (!value_) value_.emplace(make());
        return *value_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::optional<T> value_;
};

/// One id is left over, to stand for no vertex.
inline constexpr std::size_t most_vertices = std::numeric_limits<vertex_id>::max() - 1;

/// Row r has the ends [offsets[r], offsets[r + 1]).
struct edge_rows {
    vector<std::uint64_t> offsets;
    vector<std::uint32_t> ends;
};

/// One device's share. It counts its own vertices and its edges from 0. That of another rank is empty.
struct graph_part {
    queue_list queues;            ///< that device's alone
    std::size_t first_vertex = 0; ///< of its own, among those that it knows

    edge_rows in;  ///< a row for each own vertex, of ordinals; this is the order of the edges
    edge_rows out; ///< a row for each known vertex, of own vertices
    vector<vertex_id> vertex_of_slot; ///< known vertices

    const backend::command_queue& queue() const { return queues.front(); }
    std::size_t own_vertices() const { return in.offsets.size() - 1; }
    std::size_t known_vertices() const { return out.offsets.size() - 1; }
    std::size_t edges() const { return in.ends.size(); }

    /// The number of the edge at each place of `out`. It is made on first use, as many programs need none.
    term edge_numbers() const;

private:
    struct numbering {
        type_ref type;
        vector_storage numbers;
    };
    lazy<numbering> numbering_;
};

/// What is remembered of the edges as they were given, to catch values that are still in their order.
struct input_facts {
    std::size_t edges = 0;
    type_ref value_type{};
    std::string first_values{}; ///< their bytes; none if they would prove nothing
};

struct graph_structure {
    graph_options options;
    layout vertices;
    layout edges;
    std::deque<graph_part> parts;
    halo known;                  ///< on several devices, gives each the items of the vertices that it knows
    vector<std::uint32_t> slots; ///< the memory of every part's `in.ends`
    vector<std::uint32_t> out_degrees;
    vector<std::uint32_t> in_degrees;
    input_facts input;
};

/// The key of an edge has its target above its source, so that sorting keys gives the order of the edges.
inline constexpr int target_shift = 32;

struct sorted_edges {
    vector<std::uint64_t> keys; ///< each partition has the edges that enter that partition of the vertices
    input_facts input;
};

/// The ordered values, if any, are laid out as the keys.
sorted_edges sort_edges(const layout& vertices, const given_edges& edges, const graph_options& options);

/// The layout that gives each partition of the vertices those of the ascending keys that enter it.
layout edges_by_target(const vector<std::uint64_t>& keys, const layout& vertices);

/// Where each row begins among ascending keys, which are on one device and have their row as their target.
vector<std::uint64_t> row_offsets(const vector<std::uint64_t>& keys, std::size_t first_row, std::size_t rows);

void require_wide_atomics(const char* operation, const queue_list& queues);

} // namespace vex::detail
