// Bellman and Ford's method on a frontier. Values only fall, so the order of the offers does not change where
// they end. Several devices therefore work in rounds: each runs until its own frontier is empty, on copies of
// the values that it knows, and then sends those of its own that fell to the devices that know them.
#include <vexil/graph/traversal.hpp>

#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/for_each.hpp"
#include "algorithms/each/repartition.hpp"
#include "graph/edge_selection.hpp"
#include "graph/edge_terms.hpp"
#include "graph/frontier_walk.hpp"
#include "graph/partitions.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/formula.hpp"

#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/reductor.hpp>
#include <vexil/views/permutation.hpp>

#include <algorithm>
#include <bit>
#include <limits>

namespace vex::detail {
namespace {

/// A path without a cycle has fewer edges than the graph has vertices.
void require_no_cycle(std::size_t steps, std::size_t vertices) {
    if (steps > vertices)
        throw error("relax: the values fall for ever, as they do around a cycle of negative length");
}

/// The stamp of a vertex that was offered less than its type holds.
constexpr std::uint32_t too_low_stamp = std::numeric_limits<std::uint32_t>::max();

std::uint64_t bits_of_largest(const type_info& type) {
    if (type.kind == type_kind::real)
        return type.size == 4 ? std::bit_cast<std::uint32_t>(std::numeric_limits<float>::max())
                              : std::bit_cast<std::uint64_t>(std::numeric_limits<double>::max());
    return ~std::uint64_t{0} >> (64 - 8 * type.size + (type.kind == type_kind::signed_integer ? 1 : 0));
}

class relaxation {
public:
    relaxation(const graph_structure& whole, term lengths, const type_ref& type, const function_ref& extend)
        : whole_(whole), lengths_(std::move(lengths)), type_(type), extend_(extend) {}

    /// Gives each own vertex that falls a stamp: the last step in which it did, from 1.
    void run_on(std::size_t number, const vector<vertex_id>& start, const buffer& values,
                const vector<std::uint32_t>& stamps) const {
        if (start.size() == 0) return;
        const graph_part& part = whole_.parts[number];
        const std::uint64_t first_vertex = part.first_vertex;
        const type_ref& word = type_->size == 4 ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
        const type_ref& words = type_->size == 4 ? type_of<std::uint32_t*>() : type_of<std::uint64_t*>();
        const term lengths = lengths_by_source(number);
        const bool sums_integers = extend_->facts.is_sum && type_->kind != type_kind::real;
        const type_ref& length = sums_integers && lengths.type()->is_arithmetic() ? lengths.type() : type_;
        bound_recipe offering;
        offering.constant("VALUE_BYTES", type_->size)
            .constant("UNREACHED_WORD", bits_of_largest(*type_))
            .constant("TOO_LOW", too_low_stamp)
            .constant("SUMS_INTEGERS", sums_integers)
            .constant("REAL_LENGTHS", length->kind == type_kind::real)
            .alias("length_t", length)
            .alias("value_t", type_)
            .alias("value_word_t", word)
            .function("extend_path", type_, extend_)
            .reader("length", length, lengths)
            .reader("first_vertex", type_of<vertex_id>(), scalar_of(first_vertex))
            .reader("values", words, address_term(buffer_term(word, values)))
            .reader("stamps", type_of<std::uint32_t*>(), lower(raw_pointer(stamps)))
            .include("parts/push_offer.cl");

        frontier_walk walk("relax", part, start);
        while (walk.edges() > 0) {
            walk.push(offering, part.edges() + 1);
            require_no_cycle(walk.steps(), part.known_vertices());
        }
        if (sums_integers && length->kind != type_kind::unsigned_integer && stamps.size() > 0 &&
            Reductor<std::uint32_t, MAX>(part.queues)(stamps) == too_low_stamp)
            throw error(
                "relax: a value falls below the least that its type holds; the type is too narrow, or "
                "there is a cycle of negative length");
    }

    vector<std::uint32_t> blank_stamps() const {
        auto stamps = laid_out<std::uint32_t>(whole_.vertices);
        stamps.clear();
        return stamps;
    }

    void run_in_rounds(const vertex_subset& start, const vector_storage& values) const {
        const queue_list& queues = whole_.vertices.queues;
        const vector_storage copies = whole_.known.exchange(vector_term(type_, values), queues);
        const vector<std::uint8_t> flags = flags_of_known(start);
        vector<std::uint32_t> stamps = blank_stamps();
        for_each_own_part(queues, [&](std::size_t part) {
            vector<vertex_id> first;
            vex::copy_if(cast<vertex_id>(element_index()), part_of(flags, part), first);
            run_on(part, first, copies.part(part), part_of(stamps, part));
        });

        const vector<vertex_id> addresses = numbers_at_receivers();
        for (std::size_t round = 0;; ++round) {
            const vector<vertex_id> told = send_fallen(stamps, addresses, copies);
            if (told.size() == 0) break;
            require_no_cycle(round, values.size());
            stamps.clear();
            for_each_own_part(queues, [&](std::size_t part) {
                run_on(part, part_of(told, part), copies.part(part), part_of(stamps, part));
            });
        }
        for_each_own_part(queues, [&](std::size_t part) {
            const buffer own = own_values(part, copies);
            copy_bytes(queues[part], own, 0, values.part(part), 0, own.bytes());
        });
    }

private:
    term lengths_by_source(std::size_t number) const {
        term own = part_of(lengths_, whole_.edges, number);
        const auto is_scalar = [](const operand& bound) {
            return std::holds_alternative<scalar_data>(bound.data);
        };
        if (std::ranges::all_of(own.operands, is_scalar)) return own;
        return gather_term(whole_.parts[number].edge_numbers(), own);
    }

    buffer own_values(std::size_t part, const vector_storage& copies) const {
        return copies.part(part).window(whole_.parts[part].first_vertex * type_->size,
                                        whole_.vertices.part_size(part) * type_->size);
    }

    /// For each of the halo's picks, the number by which the device that gets it knows the vertex.
    vector<vertex_id> numbers_at_receivers() const {
        const auto numbers = laid_out<vertex_id>(whole_.known.copies());
        for_each_own_part(numbers.queue_list(),
                          [&](std::size_t part) { part_of(numbers, part) = element_index(); });
        return typed<vertex_id>(whole_.known.send_back(numbers.storage()));
    }

    /// Updates the other devices' copies of the stamped vertices, and returns their numbers there.
    vector<vertex_id> send_fallen(const vector<std::uint32_t>& stamps, const vector<vertex_id>& addresses,
                                  const vector_storage& copies) const {
        const queue_list& queues = whole_.vertices.queues;
        const auto picks = typed<vertex_id>(whole_.known.picks());
        halo_news news(whole_.known);
        std::vector<buffer> numbers(queues.size());
        std::vector<buffer> values(queues.size());
        for_each_own_part(queues, [&](std::size_t part) {
            const vector<vertex_id> own_picks = part_of(picks, part);
            const vector<std::uint32_t> own_stamps = part_of(stamps, part);
            vector<std::uint64_t> fallen;
            if (own_picks.size() == 0 ||
                vex::copy_if(element_index(), permutation(unchecked(own_picks))(own_stamps), fallen) == 0)
                return;
            news.count(part, counts_below(fallen, whole_.known.group_starts(part)));

            const vector<vertex_id> own_addresses = part_of(addresses, part);
            numbers[part] = vector<vertex_id>(permutation(unchecked(fallen))(own_addresses))();
            values[part] = {queues[part], fallen.size() * type_->size};
            const buffer own = own_values(part, copies);
            for_each(work_range::of(fallen.storage().shape(), 0), buffer_term(type_, values[part]),
                     gather_term(lower(permutation(unchecked(fallen))(own_picks)), buffer_term(type_, own)));
        });

        news.announce();
        vector<vertex_id> told = typed<vertex_id>(news.send(sizeof(vertex_id), std::move(numbers)));
        const vector_storage lower_values = news.send(type_->size, std::move(values));
        for (std::size_t part = 0; part < queues.size(); ++part)
            for_each(work_range::of(lower_values.shape(), part),
                     gather_term(lower(as_node(told)), vector_term(type_, copies)),
                     vector_term(type_, lower_values));
        return told;
    }

    const graph_structure& whole_;
    term lengths_;
    const type_ref& type_;
    const function_ref& extend_;
};

} // namespace

void relax(const vertex_subset& start, term lengths, const term& values, const function_ref& extend) {
    const graph_structure& whole = *start.parent().structure();
    shared_call("relax", whole.vertices.queues).function(extend);
    if (vector_of(values).shape().parts() == 0)
        throw error("relax: the values have no size; give each vertex one to start from");

    term bound = bind_edge_ends("relax", start.parent(), std::move(lengths));
    alias_guard aliases;
    aliases.add_output(values, reach::elsewhere);
    aliases.protect(bound, reach::elsewhere);

    const relaxation work(whole, std::move(bound), values.type(), extend);
    update_in_layout("relax", "vertices", whole.vertices, values, [&](const vector_storage& lowered) {
        if (whole.parts.size() > 1)
            work.run_in_rounds(start, lowered);
        else
            work.run_on(0, start.ids(), lowered.part(0), work.blank_stamps());
    });
}

} // namespace vex::detail
