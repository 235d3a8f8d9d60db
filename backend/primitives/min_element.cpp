// A reduction of keys with their indices, under an operator that picks one of the two.
#include "core/plain_record.hpp"
#include "engines/reduce.hpp"
#include "primitives/operands.hpp"
#include "primitives/rank.hpp"

#include <vexil/detail/compaction_primitives.hpp>

namespace vex::detail {
namespace {

enum class end { least, greatest };

fold_operator pick_operator(const type_ref& rank, const type_ref& key, const function_ref& order,
                            end wanted) {
    const type_ref accumulator = make_plain_record("vex_indexed_key", {"index", "key"}, {rank, key});
    const bool skips_nans = order->facts.order && has_member(key, type_kind::real);

    fold_operator pick{.accumulator = accumulator, .code = {}, .facts = {}};
    if (skips_nans) pick.code.function("equal_keys", key, make_equality(key));
    pick.code.constant("SKIPS_NANS", skips_nans)
        .constant("PICKS_GREATEST", wanted == end::greatest)
        .alias("acc_t", accumulator)
        .alias("key_t", key)
        .function("comes_before", key, order)
        .include("thread/pick_operator.cl");
    return pick;
}

std::size_t find_end(const char* operation, const term& keys, const function_ref& order, end wanted) {
    const layout shape = layout_finder(operation).input("keys", keys).find();
    if (shape.size() == 0) return 0;

    constexpr std::uint64_t origin = 0;
    const type_ref& rank = rank_type_for(shape.size());
    const type_ref& key = keys.type();
    fold items{pick_operator(rank, key, order, wanted), {}, widest_column(key), key->size};
    items.source.reader("key", key, keys)
        .reader("index", rank, position_term(&origin))
        .include("thread/indexed_source.cl");

    std::vector<std::byte> picked = summarise(items, shape);
    if (const std::size_t candidates = picked.size() / items.op.accumulator->size; candidates > 1) {
        const layout gathered = layout::share({shape.queues.front()}, candidates);
        const buffer memory(gathered.queues.front(), picked.size(), picked.data());
        picked = summarise(fold_of_values(items.op, buffer_term(items.op.accumulator, memory)), gathered);
    }
    return read_rank(rank, picked.data());
}

} // namespace

std::size_t min_element(const term& keys, const function_ref& order) {
    return find_end("min_element", keys, order, end::least);
}

std::size_t max_element(const term& keys, const function_ref& order) {
    return find_end("max_element", keys, order, end::greatest);
}

} // namespace vex::detail
