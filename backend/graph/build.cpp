// The second half of building a graph: each device turns its sorted edges into rows.
#include "core/concat.hpp"
#include "graph/partitions.hpp"
#include "graph/sorted_edges.hpp"
#include "graph/structure.hpp"
#include "primitives/operands.hpp"
#include "primitives/repartition.hpp"

#include <vexil/builtins.hpp>
#include <vexil/element_index.hpp>
#include <vexil/permutation.hpp>
#include <vexil/reductor.hpp>
#include <vexil/search.hpp>
#include <vexil/sort.hpp>

namespace vex::detail {
namespace {

/// The keys ascend, and have their row in the place of a target.
vector<std::uint64_t> row_offsets(const vector<std::uint64_t>& keys, std::size_t first_row,
                                  std::size_t rows) {
    vector<std::uint64_t> offsets(keys.queue_list(), rows + 1);
    lower_bound(keys, element_index(first_row, rows + 1) << target_shift, offsets);
    return offsets;
}

edge_rows rows_by_source(const vector<std::uint64_t>& keys, std::size_t first_target, std::size_t vertices) {
    vector<vertex_id> sources = keys;
    edge_rows rows{{keys.queue_list(), vertices + 1}, (keys >> target_shift) - first_target};
    sort_by_key(sources, rows.ends);
    lower_bound(sources, cast<vertex_id>(element_index()), rows.offsets);
    return rows;
}

vector<std::uint32_t> degrees_in(const edge_rows& rows) {
    constexpr std::uint64_t most = std::numeric_limits<std::uint32_t>::max();
    const auto lengths = row_lengths_of(rows.offsets);
    if (rows.ends.size() > most && Reductor<std::uint64_t, MAX>(rows.ends.queue_list())(lengths) > most)
        throw error(concat("graph: a vertex may have at most ", most, " edges in each direction"));
    return lengths;
}

/// Degrees count only to a factor of two, so that neighbouring vertices mostly stay neighbours. A vertex
/// without out-edges gets no slot.
vector<vertex_id> order_by_degree(const vector<std::uint32_t>& degrees) {
    vector<std::uint8_t> classes = clz(degrees);
    vector<vertex_id> order(degrees.queue_list(), degrees.size());
    order = element_index();
    sort_by_key(classes, order);
    const std::size_t slots = Reductor<std::size_t>(degrees.queue_list())(degrees != 0);
    order.storage().adopt(layout::share(degrees.queue_list(), slots), {order(0)});
    return order;
}

void add_part(graph_structure& whole, const vector<std::uint64_t>& all_keys) {
    const std::size_t number = whole.parts.size();
    const std::size_t vertices = whole.vertices.size();
    const vector<std::uint64_t> keys = part_of(all_keys, number);

    graph_part& part = whole.parts.emplace_back();
    part.queues = keys.queue_list();
    part.first_vertex = whole.vertices.offsets[number];
    part.in = {row_offsets(keys, part.first_vertex, whole.vertices.part_size(number)),
               part_of(whole.slots, number)};
    const bool is_own_reverse = whole.options.undirected && part.own_vertices() == vertices;
    part.out = is_own_reverse ? edge_rows{part_of(part.in.offsets, 0), keys}
                              : rows_by_source(keys, part.first_vertex, vertices);

    const vector<std::uint32_t> in_degrees = degrees_in(part.in);
    part_of(whole.in_degrees, number) = in_degrees;

    const vector<std::uint32_t> out_degrees = degrees_in(part.out);
    const vector<std::uint32_t> spread = laid_out<std::uint32_t>(whole.vertices);
    send_items(out_degrees.storage(), out_degrees.storage().shape(), spread.storage());
    whole.out_degrees += spread;

    part.vertex_of_slot = order_by_degree(out_degrees);
    if (part.edges() == 0) return;
    vector<std::uint32_t> slot_of_vertex(part.queues, vertices);
    permutation(part.vertex_of_slot)(slot_of_vertex) = element_index();
    part.in.ends = permutation(cast<vertex_id>(keys))(slot_of_vertex);
}

} // namespace

graph_handle make_graph(std::size_t vertices, const given_edges& edges, const graph_options& options) {
    if (vertices > most_vertices)
        throw error(concat("graph: there are ", vertices, " vertices; the limit is ", most_vertices));

    const auto whole = std::make_shared<graph_structure>();
    whole->options = options;
    whole->vertices = layout::share(first_queues({&edges.sources, &edges.targets}), vertices);
    whole->in_degrees = laid_out<std::uint32_t>(whole->vertices);
    whole->out_degrees = laid_out<std::uint32_t>(whole->vertices);
    whole->out_degrees.clear();

    const vector<std::uint64_t> keys = sorted_edge_keys(whole->vertices, edges, options);
    whole->edges = keys.storage().shape();
    whole->slots = laid_out<std::uint32_t>(whole->edges);
    while (whole->parts.size() < whole->vertices.parts())
        add_part(*whole, keys);
    return whole;
}

} // namespace vex::detail
