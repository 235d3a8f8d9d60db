// The second half of building a graph: each device turns its sorted edges into rows.
#include "algorithms/each/operands.hpp"
#include "algorithms/each/repartition.hpp"
#include "base/text.hpp"
#include "graph/partitions.hpp"
#include "graph/structure.hpp"

#include <vexil/builtins.hpp>
#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/merge.hpp>
#include <vexil/reductor.hpp>
#include <vexil/scan.hpp>
#include <vexil/sort.hpp>
#include <vexil/views/permutation.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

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
        throw error(formatted("graph: a vertex may have at most {} edges in each direction", most));
    return lengths;
}

/// Degrees count only to a factor of two, so that neighbouring vertices mostly stay neighbours. A vertex
/// without out-edges gets no ordinal.
vector<vertex_id> order_by_degree(const vector<std::uint32_t>& degrees) {
    vector<std::uint8_t> classes = clz(degrees);
    vector<vertex_id> order(degrees.queue_list(), degrees.size());
    order = element_index();
    sort_by_key(classes, order);
    const std::size_t ordinals = Reductor<std::size_t>(degrees.queue_list())(degrees != 0);
    order.storage().adopt(layout::share(degrees.queue_list(), ordinals), {order(0)});
    return order;
}

/// Returns the ids of the vertices that a device knows, and puts their numbers in place of the keys' sources.
vector<vertex_id> number_known_vertices(vector<std::uint64_t>& keys, const layout& vertices,
                                        std::size_t part) {
    vector<std::uint8_t> is_known(keys.queue_list(), vertices.size());
    is_known = element_index() - vertices.offsets[part] < vertices.part_size(part);
    if (keys.size() > 0) {
        const auto of_source = permutation(unchecked(cast<vertex_id>(keys)));
        of_source(is_known) = 1;
        vector<vertex_id> numbers;
        exclusive_scan(cast<vertex_id>(is_known), numbers);
        keys = keys >> target_shift << target_shift | of_source(numbers);
    }
    vector<vertex_id> ids(keys.queue_list(), 0);
    vex::copy_if(cast<vertex_id>(element_index()), is_known, ids);
    return ids;
}

/// Returns the number of the device's edges that leave each of the `known` vertices.
vector<std::uint32_t> fill_part(graph_structure& whole, std::size_t number, const vector<std::uint64_t>& keys,
                                std::size_t known) {
    const std::size_t first_target = whole.vertices.offsets[number];
    graph_part& part = whole.parts[number];
    part.queues = keys.queue_list();
    part.in = {row_offsets(keys, first_target, whole.vertices.part_size(number)),
               part_of(whole.slots, number)};
    const bool is_own_reverse = whole.options.undirected && part.own_vertices() == whole.vertices.size();
    part.out = is_own_reverse ? edge_rows{part_of(part.in.offsets, 0), keys}
                              : rows_by_source(keys, first_target, known);

    const vector<std::uint32_t> in_degrees = degrees_in(part.in);
    part_of(whole.in_degrees, number) = in_degrees;

    vector<std::uint32_t> out_degrees = degrees_in(part.out);
    part.vertex_of_slot = order_by_degree(out_degrees);
    if (part.edges() > 0) {
        vector<std::uint32_t> ordinal_of_vertex(part.queues, known);
        permutation(unchecked(part.vertex_of_slot))(ordinal_of_vertex) = element_index();
        part.in.ends = permutation(unchecked(cast<vertex_id>(keys)))(ordinal_of_vertex);
    }
    return out_degrees;
}

/// Each vertex gets the sum of what all the devices that know it have counted.
vector<std::uint32_t> add_up_counts(const graph_structure& whole, const vector_storage& counts) {
    const auto returned = typed<std::uint32_t>(whole.known.send_back(counts));
    const auto picks = typed<vertex_id>(whole.known.picks());
    auto sums = laid_out<std::uint32_t>(whole.vertices);
    sums.clear();
    for_each_own_part(whole.vertices.queues, [&](std::size_t holder) {
        vector<std::uint32_t> own = part_of(sums, holder);
        const vector<vertex_id> places = part_of(picks, holder);
        const vector<std::uint32_t> addends = part_of(returned, holder);
        for (std::size_t part = 0; part < whole.parts.size(); ++part) {
            const transfer& sent = whole.known.route(holder, part);
            const std::size_t end = sent.first + sent.count;
            if (sent.count > 0)
                permutation(unchecked(subrange(places, sent.first, end)))(own) +=
                    subrange(addends, sent.first, end);
        }
    });
    return sums;
}

void fill_parts(graph_structure& whole, const vector<std::uint64_t>& all_keys) {
    const std::size_t parts = whole.parts.size();
    std::vector<buffer> known(parts);
    std::vector<buffer> out_degrees(parts);
    std::vector<std::size_t> counts(parts * parts);
    for_each_own_part(whole.vertices.queues, [&](std::size_t part) {
        vector<std::uint64_t> keys = part_of(all_keys, part);
        const vector<vertex_id> ids = number_known_vertices(keys, whole.vertices, part);
        const std::vector<std::size_t> starts = counts_below(ids, whole.vertices.offsets);
        std::transform(starts.begin() + 1, starts.end(), starts.begin(), &counts[part * parts], std::minus());
        whole.parts[part].first_vertex = starts[part];
        known[part] = ids();
        out_degrees[part] = fill_part(whole, part, keys, ids.size())();
    });
    whole.known = halo(whole.vertices, type_of<vertex_id>(), std::move(known), std::move(counts));
    whole.out_degrees = add_up_counts(
        whole, from_own_parts(sizeof(std::uint32_t), whole.known.copies(), std::move(out_degrees)));
}

} // namespace

vector<std::uint64_t> row_offsets(const vector<std::uint64_t>& keys, std::size_t first_row,
                                  std::size_t rows) {
    vector<std::uint64_t> offsets(keys.queue_list(), rows + 1);
    lower_bound(keys, element_index(first_row, rows + 1) << target_shift, offsets);
    return offsets;
}

graph_handle make_graph(std::size_t vertices, const given_edges& edges, const graph_options& options) {
    if (vertices > most_vertices)
        throw error(formatted("graph: there are {} vertices; the limit is {}", vertices, most_vertices));

    const auto whole = std::make_shared<graph_structure>();
    whole->options = options;
    whole->vertices = layout::share(first_queues({&edges.sources, &edges.targets}), vertices);
    whole->in_degrees = laid_out<std::uint32_t>(whole->vertices);

    const auto [keys, input] = sort_edges(whole->vertices, edges, options);
    whole->input = input;
    whole->edges = keys.storage().shape();
    whole->slots = laid_out<std::uint32_t>(whole->edges);
    whole->parts.resize(whole->vertices.parts());
    if (whole->parts.size() == 1)
        whole->out_degrees = fill_part(*whole, 0, keys, vertices);
    else
        fill_parts(*whole, keys);
    return whole;
}

} // namespace vex::detail
