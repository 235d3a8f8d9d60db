#include "graph/edge_selection.hpp"

#include "graph/partitions.hpp"
#include "graph/tuning.hpp"

#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/merge.hpp>
#include <vexil/scan.hpp>
#include <vexil/sort.hpp>
#include <vexil/views/permutation.hpp>

namespace vex {

namespace detail {
namespace {

/// The offsets of the same rows, if those without a flag were empty.
vector<std::uint64_t> offsets_of_flagged(const edge_rows& rows, const vector<std::uint8_t>& flags) {
    vector<std::uint64_t> offsets(rows.offsets.queue_list(), rows.offsets.size());
    const auto position = element_index(0, offsets.size());
    const auto lengths = raw_pointer(rows.offsets)[unchecked(position + 1)] - rows.offsets;
    exclusive_scan(if_else(position < flags.size() && raw_pointer(flags)[unchecked(position)], lengths, 0),
                   offsets);
    return offsets;
}

/// The places in `rows` of the ends of the flagged ones.
vector<std::uint64_t> places_of_flagged(const edge_rows& rows, const vector<std::uint64_t>& flagged_offsets) {
    vector<vertex_id> row;
    vector<std::uint64_t> places;
    expand_segments(flagged_offsets, row, places);
    places += permutation(unchecked(row))(rows.offsets);
    return places;
}

vector<std::uint64_t> pushed_edges(const graph_part& part, const vector<std::uint64_t>& flagged_offsets) {
    vector<std::uint64_t> numbers = places_of_flagged(part.out, flagged_offsets);
    if (numbers.size() == 0) return numbers;
    assign(lower_vectors(numbers), gather_term(lower_vectors(numbers), part.edge_numbers()));
    vex::sort(numbers);
    return numbers;
}

vector<std::uint64_t> pulled_edges(const graph_part& part, const vector<std::uint8_t>& flags) {
    const vector<std::uint8_t> by_ordinal = permutation(unchecked(part.vertex_of_slot))(flags);
    vector<std::uint64_t> numbers;
    vex::copy_if(element_index(), permutation(unchecked(part.in.ends))(by_ordinal), numbers);
    return numbers;
}

edge_selection::part edges_leaving(const graph_part& part, const vector<std::uint8_t>& flags) {
    const vector<std::uint64_t> flagged_offsets = offsets_of_flagged(part.out, flags);
    const bool are_few = flagged_offsets[flags.size()] <= most_edges_to_sort(part.edges());
    edge_selection::part chosen{{},
                                are_few ? pushed_edges(part, flagged_offsets) : pulled_edges(part, flags)};
    lower_bound(chosen.numbers, part.in.offsets, chosen.offsets);
    return chosen;
}

edge_set select_edges(const graph<>& g, const std::function<edge_selection::part(std::size_t)>& choose) {
    const auto chosen = std::make_shared<edge_selection>();
    std::vector<std::size_t> sizes(g.queue_list().size());
    chosen->parts.resize(sizes.size());
    for_each_own_part(g.queue_list(), [&](std::size_t part) {
        chosen->parts[part] = choose(part);
        sizes[part] = chosen->parts[part].numbers.size();
    });
    complete_rows(g.queue_list(), sizes);
    chosen->shape = layout::from_sizes(g.queue_list(), sizes);
    return {g, chosen};
}

} // namespace

vector<std::uint8_t> flags_of_known(const vertex_subset& members) {
    const graph_structure& whole = *members.parent().structure();
    if (whole.parts.size() == 1) return part_of(members.flags(), 0);
    return typed<std::uint8_t>(whole.known.exchange(lower(as_node(members.flags())), whole.vertices.queues));
}

const vector<std::uint64_t>& offsets_by_target(const edge_set& edges, std::size_t part) {
    return edges.selection() != nullptr ? edges.selection()->parts[part].offsets
                                        : edges.parent().structure()->parts[part].in.offsets;
}

layout layout_of(const edge_set& edges) {
    return edges.selection() != nullptr ? edges.selection()->shape : edges.parent().structure()->edges;
}

} // namespace detail

edge_set in_edges(const vertex_subset& targets) {
    using namespace detail;
    if (targets.size() == targets.parent().vertices()) return targets.parent();

    const vector<std::uint8_t>& flags = targets.flags();
    return select_edges(targets.parent(), [&](std::size_t part) {
        const edge_rows& rows = targets.parent().structure()->parts[part].in;
        vector<std::uint64_t> offsets = offsets_of_flagged(rows, part_of(flags, part));
        vector<std::uint64_t> numbers = places_of_flagged(rows, offsets);
        return edge_selection::part{std::move(offsets), std::move(numbers)};
    });
}

edge_set out_edges(const vertex_subset& sources) {
    using namespace detail;
    const vector<std::uint8_t> flags = flags_of_known(sources);
    return select_edges(sources.parent(), [&](std::size_t part) {
        return edges_leaving(sources.parent().structure()->parts[part], part_of(flags, part));
    });
}

std::size_t edge_set::size() const {
    return detail::layout_of(*this).size();
}

vertex_subset edge_set::targets() const {
    using namespace detail;
    const auto is_entered = laid_out<std::uint8_t>(parent_.structure()->vertices);
    for_each_own_part(parent_.queue_list(), [&](std::size_t part) {
        part_of(is_entered, part) = row_lengths_of(offsets_by_target(*this, part)) != 0;
    });
    return vertex_subset::where(parent_, is_entered);
}

} // namespace vex
