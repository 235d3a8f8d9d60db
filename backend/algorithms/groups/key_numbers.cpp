#include "algorithms/groups/key_numbers.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/groups/bins_tuning.hpp"
#include "base/sizes.hpp"
#include "terms/formula.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace vex::detail {
namespace {

using word = std::uint32_t;

constexpr unsigned gpu_threads = 256;
constexpr std::size_t gpu_blocks_per_unit = 8;
constexpr unsigned looked_ahead_keys = 16;

// With more keys of one word, so many looks miss the cache that a sort is as fast. Wider keys sort more
// slowly. Measured on an H100, and on an AMD EPYC core under PoCL.
constexpr std::size_t most_gpu_keys = std::size_t{1} << 17;
constexpr std::size_t most_cpu_keys = std::size_t{1} << 15;
constexpr std::size_t wide_key_factor = 4;
constexpr std::size_t fewest_items_per_key = 16;

term words(const vector_storage& vector) {
    return vector_term(type_of<word>(), vector);
}

layout with_parts_of(const layout& shape, std::size_t size) {
    return layout::from_sizes(shape.queues, std::vector<std::size_t>(shape.parts(), size));
}

/// The buckets of a map that has room for `limit` keys, and for one more from each thread.
std::size_t buckets_for(const layout& shape, std::size_t limit) {
    std::size_t threads = 0;
    for (const backend::command_queue& queue : shape.queues) {
        const std::size_t per_unit =
            schedule_of(queue) == schedule::chunks ? 1 : gpu_threads * gpu_blocks_per_unit;
        threads = std::max(threads, (queue.device().traits().compute_units + 1) * per_unit);
    }
    return std::bit_ceil((limit + std::min(threads, shape.size())) * 3 / 2 + 1);
}

} // namespace

std::size_t key_numbers::most_keys(const type_ref& key, const layout& shape) {
    if (has_member(key, type_kind::opaque)) return 0;
    std::size_t most = std::max<std::size_t>(shape.size() / fewest_items_per_key, 256);
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        if (shape.part_size(part) >= std::numeric_limits<word>::max()) return 0;
        const std::size_t cached =
            shape.queues[part].device().traits().is_host() ? most_cpu_keys : most_gpu_keys;
        most = std::min(most, key->size > sizeof(word) ? wide_key_factor * cached : cached);
    }
    return most;
}

// Elsewhere, each look at a bucket is an atomic operation.
bool key_numbers::is_fast(const layout& shape) {
    return std::ranges::all_of(shape.queues, [](const backend::command_queue& queue) {
        return queue.device().traits().is_host() || queue.device().traits().has_ptx();
    });
}

key_numbers::key_numbers(term keys, layout shape, std::size_t limit,
                         const std::optional<key_identity>& identity)
    : keys_(std::move(keys)), shape_(std::move(shape)), counts_(sizeof(word), with_parts_of(shape_, 1)),
      bucket_of_item_(sizeof(word), shape_),
      buckets_(sizeof(word), with_parts_of(shape_, buckets_for(shape_, limit))),
      number_of_bucket_(sizeof(word), buckets_.shape()),
      bucket_of_number_(sizeof(word), with_parts_of(shape_, limit)) {
    counts_.fill_zero();
    buckets_.fill_zero();
    for (std::size_t part = 0; part < shape_.parts(); ++part)
        if (shape_.part_size(part) > 0) within_block_limits([&] { hash_partition(part, limit, identity); });

    std::vector<word> counts(shape_.parts());
    counts_.read(0, counts.size(), counts.data(), completion::blocking, shape_.queues);
    most_numbers_ = std::ranges::max(counts);
    numbers_shape_ = layout::from_sizes(shape_.queues, {counts.begin(), counts.end()});
    if (most_numbers_ > limit) return;

    std::vector<buffer> used(shape_.parts());
    for (std::size_t part = 0; part < shape_.parts(); ++part)
        used[part] = bucket_of_number_.part(part);
    bucket_of_number_.adopt(numbers_shape_, std::move(used));
}

void key_numbers::hash_partition(std::size_t part, std::size_t limit,
                                 const std::optional<key_identity>& identity) {
    const work_range where = work_range::of(shape_, part);
    const type_ref& key = keys_.type();
    bound_recipe kernel;
    kernel
        .constant("KEEPS_FIRST", identity || has_member(key, type_kind::real)) // or else all are identical
        .alias("key_t", key)
        .reader("key", key, keys_)
        .reader("hash", type_of<std::uint64_t>(),
                apply_function(identity ? identity->hash : make_hash(key), columns_of(keys_)))
        .writer("bucket", type_of<word>(), words(bucket_of_item_))
        .function("equivalent", key, identity ? identity->equivalent : make_equivalence(key))
        .include("device/number_keys.cl");
    workload work{.widest_item = identity ? key->size : 1};
    kernel.measure(work);
    launch_plan plan = plan_stream(where.queue, work, gpu_threads, 0);
    plan.shape.threads = std::min(plan.shape.threads, gpu_threads);

    // A GPU hides its misses behind other threads.
    const bool looks_ahead = identity && plan.order == schedule::chunks;
    if (looks_ahead) plan.shape.pack = looked_ahead_keys;
    kernel.constant("LOOKS_AHEAD", looks_ahead);

    const auto hash_items = [&](std::size_t size, std::size_t blocks) {
        const std::size_t stretch = round_up(divide_up(size, blocks), plan.shape.items());
        argument_list arguments;
        arguments.add(size).add(stretch).add(static_cast<word>(limit));
        arguments.add(static_cast<word>(std::countr_zero(buckets_.shape().part_size(part))));
        for (const vector_storage* each : {&counts_, &buckets_, &number_of_bucket_, &bucket_of_number_})
            arguments.add(each->part(part));
        kernel.launch(where, plan, "number_keys", divide_up(size, stretch), arguments);
    };
    const std::size_t units = where.queue.device().traits().compute_units;
    if (plan.order == schedule::chunks) return hash_items(where.size, units);

    // One block goes ahead, or all threads would claim the buckets of the most frequent keys at once.
    hash_items(std::min(where.size, plan.shape.items()), 1);
    hash_items(where.size, units * gpu_blocks_per_unit);
}

term key_numbers::number_of_item() const {
    return gather_term(words(bucket_of_item_), words(number_of_bucket_));
}

term key_numbers::item_of_number() const {
    return formula(type_of<word>(), "return ~held;",
                   {{"held", gather_term(bucket_of_number(), words(buckets_))}});
}

void key_numbers::copy_keys(const term& target) const {
    const term keys = gather_term(item_of_number(), keys_);
    for (std::size_t part = 0; part < shape_.parts(); ++part)
        for_each({shape_.queues[part], part, shape_.offsets[part], numbers_shape_.part_size(part)}, target,
                 keys);
}

term key_numbers::bucket_of_number() const {
    return words(bucket_of_number_);
}

void key_numbers::renumber() const {
    for_each(work_range::of(numbers_shape_, 0), gather_term(bucket_of_number(), words(number_of_bucket_)),
             position_term());
}

} // namespace vex::detail
