// Bellman and Ford's method on a frontier. Values only fall, so the order of the offers does not change where
// they end. Several devices therefore take turns: each runs until its own frontier is empty, on a copy of all
// the values, and then tells the others which of its vertices fell.
#include <vexil/graph/traversal.hpp>

#include "engines/for_each.hpp"
#include "graph/edge_terms.hpp"
#include "graph/frontier_walk.hpp"
#include "graph/partitions.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/repartition.hpp"
#include "runtime/buffer.hpp"
#include "runtime/formula.hpp"

#include <vexil/copy.hpp>
#include <vexil/copy_if.hpp>
#include <vexil/detail/view_primitives.hpp>
#include <vexil/element_index.hpp>
#include <vexil/raw_pointer.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

using id_list = std::vector<vertex_id>;

id_list ids_on_host(const vector<vertex_id>& ids) {
    id_list host(ids.size());
    vex::copy(ids, host);
    return host;
}

/// A path without a cycle has fewer edges than the graph has vertices.
void require_no_cycle(std::size_t steps, std::size_t vertices) {
    if (steps > vertices)
        throw error("relax: the values fall for ever, as they do around a cycle of negative length");
}

class relaxation {
public:
    relaxation(const graph_structure& whole, term lengths, const type_ref& type, const function_ref& extend)
        : whole_(whole), lengths_(std::move(lengths)), type_(type), extend_(extend) {}

    /// Returns, for each own vertex, the last step in which it fell, from 1; or 0.
    vector<std::uint32_t> run_on(std::size_t number, const vector<vertex_id>& start,
                                 const buffer& values) const {
        const graph_part& part = whole_.parts[number];
        vector<std::uint32_t> stamps(part.queues, part.own_vertices());
        stamps.clear();

        const std::uint64_t first_vertex = part.first_vertex;
        const type_ref& word = type_->size == 4 ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
        const type_ref& words = type_->size == 4 ? type_of<std::uint32_t*>() : type_of<std::uint64_t*>();
        const term lengths = lengths_by_source(number);
        fragment offering;
        offering.constant("VALUE_BYTES", type_->size)
            .alias("value_t", type_)
            .alias("value_word_t", word)
            .function("extend_path", type_, extend_)
            .reader("length", type_, lengths)
            .reader("first_vertex", type_of<vertex_id>(), scalar_of(first_vertex))
            .reader("values", words, {make_leaf(node_kind::pointer, word), {{.memory = &values}}})
            .reader("stamps", type_of<std::uint32_t*>(), lower(raw_pointer(stamps)))
            .include("thread/push_offer.cl");

        frontier_walk walk("relax", part, start);
        while (walk.edges() > 0) {
            walk.push(offering, part.edges() + 1);
            require_no_cycle(walk.steps(), part.all_vertices());
        }
        return stamps;
    }

    void run_in_turns(const id_list& start, const vector_storage& values) const {
        const auto copies = replicate(vector_term(type_, values));
        std::vector<id_list> waiting(whole_.parts.size(), start);
        for (std::size_t turn = 0; !std::ranges::all_of(waiting, &id_list::empty); ++turn) {
            require_no_cycle(turn / waiting.size(), values.size());
            take_turn(turn % waiting.size(), waiting, *copies);
        }
        for (std::size_t part = 0; part < waiting.size(); ++part)
            copy_bytes(whole_.parts[part].queue(), copies->part(part),
                       whole_.parts[part].first_vertex * type_->size, values.part(part), 0,
                       values.part(part).bytes());
    }

private:
    term lengths_by_source(std::size_t number) const {
        term own = part_of(lengths_, whole_.edges, number);
        const auto is_scalar = [](const slot& place) { return place.leaf == node_kind::scalar; };
        if (std::ranges::all_of(own.structure->slots, is_scalar)) return own;
        return gather_term(whole_.parts[number].edge_numbers(), own);
    }

    void take_turn(std::size_t number, std::vector<id_list>& waiting, const vector_storage& copies) const {
        id_list start = std::exchange(waiting[number], {});
        if (start.empty()) return;
        std::ranges::sort(start);
        start.erase(std::unique(start.begin(), start.end()), start.end());

        const graph_part& part = whole_.parts[number];
        const vector<std::uint32_t> stamps = run_on(number, {part.queues, start}, copies.part(number));
        vector<vertex_id> fallen;
        if (vex::copy_if(cast<vertex_id>(element_index(part.first_vertex)), stamps, fallen) == 0) return;

        const id_list ids = ids_on_host(fallen);
        const vector_storage news(type_->size, fallen.storage().shape());
        for_each(site::of(news.shape(), 0), vector_term(type_, news), values_at(fallen, copies.part(number)));
        for (std::size_t other = 0; other < waiting.size(); ++other) {
            if (other == number) continue;
            const vector<vertex_id> places(whole_.parts[other].queues, ids);
            const vector_storage received(type_->size, places.storage().shape());
            send_items(news, news.shape(), received);
            for_each(site::of(received.shape(), 0), values_at(places, copies.part(other)),
                     vector_term(type_, received));
            waiting[other].insert(waiting[other].end(), ids.begin(), ids.end());
        }
    }

    term values_at(const vector<vertex_id>& ids, const buffer& values) const {
        return gather_term(lower(as_node(ids)), buffer_term(type_, values));
    }

    const graph_structure& whole_;
    term lengths_;
    const type_ref& type_;
    const function_ref& extend_;
};

} // namespace

void relax(const vertex_subset& start, term lengths, const term& values, const function_ref& extend) {
    const graph_structure& whole = *start.parent().structure();
    if (vector_of(values).shape().parts() == 0)
        throw error("relax: the values have no size; give each vertex one to start from");

    term bound = bind_edge_ends("relax", start.parent(), std::move(lengths));
    alias_guard aliases;
    aliases.add_output(values, reach::elsewhere);
    aliases.protect(bound, reach::elsewhere);

    const relaxation work(whole, std::move(bound), values.type(), extend);
    update_in_layout("relax", "vertices", whole.vertices, values, [&](const vector_storage& lowered) {
        if (whole.parts.size() > 1)
            work.run_in_turns(ids_on_host(start.queue()), lowered);
        else if (start.queue().size() > 0)
            work.run_on(0, start.queue(), lowered.part(0));
    });
}

} // namespace vex::detail
