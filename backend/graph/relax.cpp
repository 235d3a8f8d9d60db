// Vertices whose values fall offer them along their out-edges, in an order that piles.cpp chooses. Values
// only fall, so that order does not change where they end. Several devices therefore work in rounds, on
// copies of the values that they know.
#include <vexil/graph/traversal.hpp>

#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/repartition.hpp"
#include "graph/edge_selection.hpp"
#include "graph/edge_terms.hpp"
#include "graph/ghost_news.hpp"
#include "graph/partitions.hpp"
#include "graph/piles.hpp"
#include "graph/tuning.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/formula.hpp"

#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/reductor.hpp>
#include <vexil/views/permutation.hpp>

#include <bit>
#include <limits>

namespace vex::detail {
namespace {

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
    relaxation(const graph_structure& whole, term lengths, const type_ref& type, const callable& extend)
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
            .reader("first_vertex", type_of<vertex_id>(), scalar_of(first_vertex))
            .reader("values", words, address_term(buffer_term(word, values)))
            .reader("stamps", type_of<std::uint32_t*>(), lower(raw_pointer(stamps)));

        const relaxing_walk work{part, offering, buffer_term(type_, values), lengths, length};
        if (keeps_piles(part.queue(), part.edges()))
            relax_nearest_first(work, start);
        else
            relax_all_at_once(work, start);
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

        const ghost_news news(whole_);
        for (std::size_t round = 0;; ++round) {
            const vector<vertex_id> told = news.send(stamps, vector_term(type_, copies));
            if (told.size() == 0) break;
            require_no_cycle(round, values.size());
            stamps.clear();
            for_each_own_part(queues, [&](std::size_t part) {
                run_on(part, part_of(told, part), copies.part(part), part_of(stamps, part));
            });
        }
        for_each_own_part(queues, [&](std::size_t part) {
            const buffer own = own_items(whole_, copies, part);
            copy_bytes(queues[part], own, 0, values.part(part), 0, own.bytes());
        });
    }

private:
    term lengths_by_source(std::size_t number) const {
        term own = part_of(lengths_, whole_.edges, number);
        if (is_uniform(own)) return own;
        return gather_term(whole_.parts[number].edge_numbers(), own);
    }

    const graph_structure& whole_;
    term lengths_;
    const type_ref& type_;
    const callable& extend_;
};

} // namespace

void relax(const vertex_subset& start, term lengths, const term& values, const callable& extend) {
    const graph_structure& whole = *start.parent().structure();
    shared_call("relax", whole.vertices.queues).function(extend.function);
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
