#include "primitives/runs.hpp"

#include "engines/for_each.hpp"
#include "runtime/exchange.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <cstring>
#include <limits>

namespace vex::detail {
namespace {

fold_operator run_operator(const type_ref& rank, const type_ref& value, const function_ref& op) {
    const type_ref pair = make_tuple_type({rank, value});
    const type_ref accumulator =
        make_record_type("vex_run_fold", pair->size, pair->alignment,
                         {{"runs", rank, 0, {}}, {"value", value, pair->fields[1].offset, {}}});

    // The first item starts a run, so the zero before it never reaches the user's operator.
    fold_operator within_runs{.accumulator = accumulator,
                              .code = {},
                              .facts = {.is_sum = op->facts.is_sum && op->result->id == value->id},
                              .starts_from_zero = true};
    within_runs.code.alias("acc_t", accumulator)
        .function("combine_values", value, op)
        .include("thread/run_operator.cl");
    return within_runs;
}

} // namespace

runs::runs(const keyed_values& input, const type_ref& value_type, const layout& shape)
    : rank_type_(shape.size() < std::numeric_limits<std::uint32_t>::max() ? type_of<std::uint32_t>()
                                                                          : type_of<std::uint64_t>()),
      items_{run_operator(rank_type_, value_type, input.op), {}, value_type->size, value_type->size + 2} {
    const type_ref& key_type = input.keys.type();

    fetch_keys_before(input.keys, shape);

    const type_ref& flag = type_of<std::uint32_t>();
    items_.source.constant("PLAIN_KEYS", !input.equal && key_type->is_arithmetic())
        .alias("key_t", key_type)
        .alias("value_t", value_type)
        .reader("key", key_type, input.keys)
        .reader("value", value_type, input.values)
        .reader("follows_keys", flag, per_partition_term(flag, follows_keys_.data()))
        .reader("key_before", key_type, per_partition_term(key_type, keys_before_.data()))
        .function("equal_keys", key_type, input.equal ? input.equal : make_equality(key_type))
        .include("thread/run_source.cl");
}

void runs::fetch_keys_before(const term& keys, const layout& shape) {
    const std::size_t key_bytes = keys.type()->size;
    follows_keys_.resize(shape.parts());
    keys_before_.resize(shape.parts() * key_bytes);

    // Each partition that has items, and others after them, evaluates its last key.
    std::vector<std::size_t> counts(shape.parts());
    std::vector<std::uint64_t> last_indices(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        counts[part] = shape.part_size(part) > 0 && shape.offsets[part + 1] < shape.size() ? 1 : 0;
        last_indices[part] = shape.part_size(part) - 1;
    }
    if (std::ranges::count(counts, 1) == 0) return;

    const vector_storage last_keys(key_bytes, layout::from_sizes(shape.queues, counts));
    const term target = vector_term(keys.type(), last_keys);
    const term last_key =
        gather_term(per_partition_term(type_of<std::uint64_t>(), last_indices.data()), keys);
    for (std::size_t part = 0; part < shape.parts(); ++part)
        for_each(site{shape.queues[part], part, shape.offsets[part], counts[part]}, target, last_key);

    const std::vector<std::byte> gathered = all_gather(last_keys);
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const std::size_t earlier = last_keys.shape().offsets[part];
        follows_keys_[part] = earlier > 0 ? 1 : 0;
        if (earlier > 0)
            std::memcpy(&keys_before_[part * key_bytes], &gathered[(earlier - 1) * key_bytes], key_bytes);
    }
}

std::size_t runs::count_in(const std::byte* bytes) const {
    std::uint32_t narrow = 0;
    std::uint64_t wide = 0;
    std::memcpy(rank_type_->size == sizeof narrow ? static_cast<void*>(&narrow) : &wide, bytes,
                rank_type_->size);
    return narrow + wide;
}

} // namespace vex::detail
