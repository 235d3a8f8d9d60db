// A reduction of keys with their indices, under an operator that picks one of the two.
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/count_type.hpp"
#include "algorithms/fold/indexed_fold.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "describe/plain_record.hpp"
#include "runtime/exchange/shared_call.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>

#include <array>

namespace vex::detail {
namespace {

type_ref indexed_key(const type_ref& counter, const type_ref& key) {
    return make_plain_record("vex_indexed_key", {"index", "key"}, {counter, key});
}

fold_operator pick_operator(const type_ref& counter, const type_ref& key, const callable& order,
                            order_end wanted) {
    const type_ref accumulator = indexed_key(counter, key);
    const bool skips_nans = order->facts.order && has_member(key, type_kind::real);

    fold_operator pick{.accumulator = accumulator, .code = {}, .facts = {}};
    if (skips_nans) pick.code.function("equal_keys", key, make_equality(key));
    pick.code.constant("SKIPS_NANS", skips_nans)
        .constant("PICKS_GREATEST", wanted == order_end::greatest)
        .alias("acc_t", accumulator)
        .alias("key_t", key)
        .function("comes_before", key, order)
        .include("parts/pick_operator.cl");
    return pick;
}

std::size_t find_end(const char* operation, term keys, const callable& order, order_end wanted) {
    call_signature signature(operation, order);
    signature.add(keys);
    repeatable_call call(signature, reduction_scratch);

    const layout shape = layout_finder(operation).input("keys", keys).find();
    shared_call(operation, shape.queues).function(order.function);
    if (shape.size() == 0) return 0;

    const type_ref& counter = count_type_for(shape.size());
    if (call.is_known()) {
        std::array<std::byte, sizeof(std::uint64_t)> index{};
        reduce_again(call, indexed_key(counter, keys.type())->size, awaited_result)
            .read_bytes(call.queue(), 0, counter->size, index.data(), completion::blocking);
        return read_count(counter, index.data());
    }

    const fold items = indexed_fold(keys, order, wanted, shape.size());
    std::vector<std::byte> picked = summarise(items, shape);
    call.learn();
    if (const std::size_t candidates = picked.size() / items.op.accumulator->size; candidates > 1) {
        const layout gathered = layout::share({shape.queues.front()}, candidates);
        const buffer memory(gathered.queues.front(), picked.size(), picked.data());
        picked = summarise(fold_of_values(items.op, buffer_term(items.op.accumulator, memory)), gathered);
    }
    return read_count(counter, picked.data());
}

} // namespace

fold indexed_fold(const term& keys, const callable& order, order_end wanted, std::size_t size) {
    const type_ref& counter = count_type_for(size);
    const type_ref& key = keys.type();
    fold items{pick_operator(counter, key, order, wanted), {}, widest_column(key), key->size};
    items.source.reader("key", key, keys)
        .reader("index", counter, position_term())
        .include("parts/indexed_source.cl");
    return items;
}

std::size_t min_element(term keys, const callable& order) {
    return find_end("min_element", std::move(keys), order, order_end::least);
}

std::size_t max_element(term keys, const callable& order) {
    return find_end("max_element", std::move(keys), order, order_end::greatest);
}

} // namespace vex::detail
