// Reads graphs from text files, on the host. docs/graph-files.md describes the formats.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vex {

namespace detail {
class id_lookup;
} // namespace detail

/// What a file calls its vertices. They are numbered from 0 in ascending order of id: by value if all ids
/// are integers, and otherwise by their bytes. Copies share one lookup.
class vertex_ids {
public:
    vertex_ids() = default;
    /// @private
    explicit vertex_ids(std::shared_ptr<const detail::id_lookup> lookup) : lookup_(std::move(lookup)) {}

    /// The number of vertices.
    std::size_t size() const;

    /// Throws unless `vertex < size()`.
    std::string operator[](std::size_t vertex) const;

    /// The vertex with this id, in logarithmic time.
    std::optional<std::uint32_t> find(std::string_view id) const;

private:
    std::shared_ptr<const detail::id_lookup> lookup_;
};

/// The edges in the order of the file, with its loops and repeats.
struct graph_file {
    std::size_t vertices = 0;           ///< at most 2^32 - 2
    std::vector<std::uint32_t> sources; ///< the vertex that each edge leaves
    std::vector<std::uint32_t> targets; ///< the vertex that it enters
    std::vector<double> weights;        ///< one for each edge, or none
    bool is_undirected = false;         ///< the file says that each edge stands for both directions
    vertex_ids ids;                     ///< what the file calls each vertex
    bool lists_both_ways = false;       ///< the graph is undirected, but each edge is here twice, as in METIS
};

/// The kinds of file that read_graph takes.
enum class graph_format { edge_list, adjacency_list, graphalytics, matrix_market, metis, dimacs };

/// Error messages call these by the flags of the `vexil` command: --format, --header and so on.
struct read_options {
    /// By default the file's name tells.
    std::optional<graph_format> format{};

    /// Whether the first row of an edge list names its columns. By default the rows tell.
    std::optional<bool> header{};

    /// An edge list's column of weights: its name, its position from 1, or "none".
    std::string weight{};

    /// Takes the ids of a list as text, even those that look like integers.
    bool names = false;

    /// Called now and then with the bytes read and the size of the file, which is 0 for a pipe.
    std::function<void(std::uint64_t done, std::uint64_t total)> progress{};

    /// An edge list's columns of sources and of targets, by name or by position from 1.
    std::string from{};
    std::string to{}; ///< see `from`

    /// Whether an edge list's lines that begin with # or % are comments. By default they are, but one that
    /// could be a row is refused.
    std::optional<bool> comments{};

    /// If not, weights are dropped, and a file need not show which column holds them.
    bool needs_weights = true;
};

/// The file may be compressed with gzip, and "-" is standard input. One that is malformed, truncated or
/// ambiguous throws an `error` that reads "FILE:LINE: cause".
graph_file read_graph(const std::string& path, const read_options& options = {});

} // namespace vex
