#include "algorithms/fold/run_starts.hpp"

#include "algorithms/each/for_each.hpp"
#include "runtime/exchange/exchange.hpp"

#include <vexil/types.hpp>

#include <algorithm>

namespace vex::detail {

run_starts::run_starts(const term& keys, const layout& shape)
    : follows_keys_(shape.parts()), keys_before_(keys.type()->size) {
    // Each partition that has items, and others after them, evaluates its last key.
    std::vector<std::size_t> counts(shape.parts());
    std::vector<std::uint64_t> last_indices(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        counts[part] = shape.part_size(part) > 0 && shape.offsets[part + 1] < shape.size() ? 1 : 0;
        last_indices[part] = shape.part_size(part) - 1;
    }
    if (std::ranges::count(counts, 1) == 0) return;

    const vector_storage last_keys(keys.type()->size, layout::from_sizes(shape.queues, counts));
    const term target = vector_term(keys.type(), last_keys);
    const term last_key = gather_term(per_partition_term(type_of<std::uint64_t>(), last_indices), keys);
    for (std::size_t part = 0; part < shape.parts(); ++part)
        for_each(work_range{shape.queues[part], part, shape.offsets[part], counts[part]}, target, last_key);

    std::vector<item_range> wanted(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        const std::size_t earlier = last_keys.shape().offsets[part];
        follows_keys_[part] = earlier > 0 && shape.part_size(part) > 0 ? 1 : 0;
        wanted[part] = {earlier - follows_keys_[part], earlier};
    }
    keys_before_ = share_ranges(last_keys, shape.queues, wanted);
}

bound_recipe run_starts::readers(const term& keys) const {
    const type_ref& key_type = keys.type();
    const type_ref& flag = type_of<std::uint32_t>();
    const term before = address_term(vector_term(key_type, keys_before_));
    bound_recipe hooks;
    hooks.alias("key_t", key_type)
        .reader("key", key_type, keys)
        .reader("follows_keys", flag, per_partition_term(flag, follows_keys_))
        .reader("key_before", before.type(), before);
    return hooks;
}

bound_recipe run_starts::code(const term& keys, const callable& equal) const {
    const type_ref& key_type = keys.type();
    bound_recipe hooks;
    hooks.constant("PLAIN_KEYS", !equal && key_type->is_arithmetic())
        .constant("IS_SPLIT", std::ranges::count(follows_keys_, 1U) > 0)
        .append(readers(keys))
        .function("equal_keys", key_type, equal ? equal : callable(make_equality(key_type)));
    return hooks;
}

} // namespace vex::detail
