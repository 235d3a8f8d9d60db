#include <vexil/graph/generators.hpp>

#include "core/concat.hpp"
#include "graph/structure.hpp"

#include <vexil/element_index.hpp>
#include <vexil/random.hpp>
#include <vexil/tag.hpp>
#include <vexil/tie.hpp>

namespace vex {
namespace {

const random::philox::function<std::uint32_t, 4> philox_words;

// A bijection on numbers of `scale` bits.
VEX_FUNCTION_S(vertex_id, shuffled_vertex, (vertex_id, id)(unsigned, scale), R"(
    for (uint turn = 0; turn < 3; ++turn) {
        id = (id * 0x9e3779b1u + 0x7f4a7c15u) & ((1u << scale) - 1);
        id ^= id >> (scale / 2 + 1);
    }
    return id;)");

// Each bit of the two ends comes from a choice among four quadrants, of 57, 19, 19 and 5 parts in 100.
VEX_FUNCTION_SD(std::uint64_t, rmat_ends, (std::uint64_t, edge)(unsigned, scale)(std::uint64_t, seed),
                (philox_words)(shuffled_vertex), R"(
    const uint key[2] = {(uint)seed, (uint)(seed >> 32)};
    uint source = 0, target = 0;
    for (uint first = 0; first < scale; first += 4) {
        uint words[4] = {(uint)edge, (uint)(edge >> 32), first, 0};
        philox_words(words, key);
        for (uint k = 0; k < 4 && first + k < scale; ++k) {
            const uint part = mul_hi(words[k], 100u);
            source = 2 * source + (part >= 76);
            target = 2 * target + (part >= 57 && (part < 76 || part >= 95));
        }
    }
    return (ulong)shuffled_vertex(target, scale) << 32 | shuffled_vertex(source, scale);)");

edge_list sized_edge_list(const detail::queue_list& queues, std::size_t vertices, std::size_t edges) {
    return {vertices, {queues, edges}, {queues, edges}};
}

} // namespace

edge_list rmat_edges(const std::vector<backend::command_queue>& queues, unsigned scale,
                     std::size_t edges_per_vertex, std::uint64_t seed) {
    constexpr unsigned largest_scale = 31;
    if (scale > largest_scale)
        throw error(detail::concat("rmat_edges: the scale is ", scale, "; the limit is ", largest_scale));

    const std::size_t vertices = std::size_t{1} << scale;
    edge_list list = sized_edge_list(queues, vertices, detail::byte_count(edges_per_vertex, vertices));
    const auto ends = make_temp<1>(rmat_ends(element_index(), scale, seed));
    vex::tie(list.sources, list.targets) = std::tie(ends, ends >> 32);
    return list;
}

edge_list grid_edges(const std::vector<backend::command_queue>& queues, std::size_t width,
                     std::size_t height) {
    if (width == 0 || height == 0) return sized_edge_list(queues, 0, 0);
    if (width > detail::most_vertices / height)
        throw error(detail::concat("grid_edges: ", width, " by ", height,
                                   " is too many vertices; the limit is ", detail::most_vertices));

    // The edges along y come first: one from each vertex but those of the last row.
    const std::size_t along_y = width * (height - 1);
    edge_list list = sized_edge_list(queues, width * height, along_y + (width - 1) * height);
    const auto edge = element_index();
    const auto along_x = edge - along_y;
    list.sources = if_else(edge < along_y, edge, along_x + along_x / std::max<std::size_t>(width - 1, 1));
    list.targets = list.sources + if_else(edge < along_y, width, 1);
    return list;
}

} // namespace vex
