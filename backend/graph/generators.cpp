#include <vexil/graph/generators.hpp>

#include "base/text.hpp"
#include "generate/function_file.hpp"
#include "graph/structure.hpp"

#include <vexil/element_index.hpp>
#include <vexil/random.hpp>
#include <vexil/tie.hpp>
#include <vexil/views/tag.hpp>

namespace vex {
namespace {

/// Gives an edge's target above its source.
struct rmat_ends : UserFunction<rmat_ends, std::uint64_t(std::uint64_t, unsigned, std::uint64_t)> {
    static detail::function_ref description() {
        return detail::function_file<>{"parts/rmat.cl"}(
            "rmat_ends", {{"philox_words", random::philox::function<std::uint32_t, 4>::description()}});
    }
};

edge_list sized_edge_list(const detail::queue_list& queues, std::size_t vertices, std::size_t edges) {
    return {vertices, {queues, edges}, {queues, edges}};
}

} // namespace

edge_list rmat_edges(const std::vector<backend::command_queue>& queues, unsigned scale,
                     std::size_t edges_per_vertex, std::uint64_t seed) {
    constexpr unsigned largest_scale = 31;
    if (scale > largest_scale)
        throw error(detail::formatted("rmat_edges: the scale is {}; the limit is {}", scale, largest_scale));

    const std::size_t vertices = std::size_t{1} << scale;
    edge_list list = sized_edge_list(queues, vertices, detail::byte_count(edges_per_vertex, vertices));
    const auto ends = make_temp<1>(rmat_ends()(element_index(), scale, seed));
    vex::tie(list.sources, list.targets) = std::tie(ends, ends >> 32);
    return list;
}

edge_list grid_edges(const std::vector<backend::command_queue>& queues, std::size_t width,
                     std::size_t height) {
    if (width == 0 || height == 0) return sized_edge_list(queues, 0, 0);
    if (width > detail::most_vertices / height)
        throw error(detail::formatted("grid_edges: {} by {} is too many vertices; the limit is {}", width,
                                      height, detail::most_vertices));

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
