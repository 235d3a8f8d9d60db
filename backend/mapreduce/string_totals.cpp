#include "mapreduce/string_totals.hpp"

#include "columns/string_cell.hpp"
#include "columns/string_order.hpp"
#include "runtime/memory/buffer.hpp"

#include <algorithm>
#include <numeric>

namespace vex::detail::mapreduce {
namespace {

// The owner of each range reads all the hashes. With more ranges, that would be most of its work.
constexpr std::size_t most_ranges = 16;

constexpr std::size_t fewest_range_buckets = 4;
constexpr std::size_t most_first_range_buckets = 4096;
constexpr unsigned growth_bits = 2;

// Beside the buckets, long strings may take this fraction of their room.
constexpr std::size_t heap_divisor = 4;

} // namespace

bool string_totals::suits(const job_info& job, const backend::command_queue& queue) {
    return job.combine && !job.compare && is_string(job.map.key) &&
           !has_member(job.map.value, type_kind::real) && !has_member(job.map.value, type_kind::opaque) &&
           schedule_of(queue) == schedule::chunks;
}

string_totals::string_totals(const job_info& job, const backend::command_queue& queue, std::size_t most_bytes)
    : job_(job), queue_(queue),
      ranges_(std::min<std::size_t>(queue.device().traits().compute_units, most_ranges)),
      bucket_bytes_(make_tuple_type({type_of<string_cell>(), job.map.value})->size),
      most_heap_words_(most_bytes / heap_divisor / sizeof(std::uint64_t)),
      most_range_buckets_(static_cast<std::uint32_t>(
          std::max(std::min(most_bytes, queue.device().traits().max_buffer_bytes) / bucket_bytes_ / ranges_,
                   fewest_range_buckets))),
      heap_(type_of<std::uint64_t>(), queue), counts_(ranges_ + 1) {
    while (range_buckets() > most_first_range_buckets)
        shift_ += growth_bits;
}

string_totals::intake::intake(const batch& all, std::size_t ranges)
    : records(all), hashes(evaluated(all.queue(), string_hashes(all.keys))),
      left(type_of<std::uint64_t>(), all.queue(), ranges) {
    left.write(std::vector<std::uint64_t>(ranges, all.size()).data());
}

std::size_t string_totals::size() const {
    return std::reduce(counts_.begin(), counts_.end() - 1, std::size_t{0});
}

void string_totals::add(const batch& records, const std::function<void()>& make_room) {
    for (const intake coming(records, ranges_); !fill(coming);) {
        if (shift_ > 0)
            grow();
        else
            make_room();
    }
    if (heap_end() > most_heap_words_) make_room();
}

bool string_totals::fill(const intake& coming) {
    const batch& records = coming.records;
    if (buckets_.bytes() == 0) buckets_ = {queue_, ranges_ * range_buckets() * bucket_bytes_};
    reserve_heap(heap_end() + records.keys.heap.size());
    const untyped_vector counts(type_of<std::uint32_t>(), queue_, counts_.size());
    counts.write(counts_.data());

    argument_list arguments;
    arguments.add(records.size());
    for (const untyped_vector* each : {&coming.hashes, &records.keys.items, &records.keys.heap, &coming.left})
        arguments.add(each->memory());
    const std::uint32_t most_range_keys = range_buckets() / 4 * 3;
    arguments.add(range_buckets())
        .add(most_range_keys)
        .add(buckets_)
        .add(counts.memory())
        .add(heap_.memory());
    launch("add_to_totals", arguments, records.values.items);

    std::vector<std::uint64_t> left(ranges_);
    coming.left.read(0, left.size(), left.data());
    counts.read(0, counts_.size(), counts_.data());
    return std::ranges::max(left) == 0;
}

void string_totals::grow() {
    const batch kept = take();
    shift_ -= growth_bits;
    fill({kept, ranges_});
}

void string_totals::reserve_heap(std::size_t words) {
    if (words <= heap_.size()) return;
    require_string_room(0, words);
    const untyped_vector larger(heap_.type(), queue_, words + heap_end() / 2);
    copy_bytes(queue_, heap_.memory(), 0, larger.memory(), 0, sizeof(std::uint64_t) * heap_end());
    heap_ = larger;
}

batch string_totals::take() {
    const batch totals{{job_.map.key, queue_, size(), heap_end()}, {job_.map.value, queue_, size()}};
    const untyped_vector counts(type_of<std::uint32_t>(), queue_, counts_.size());
    counts.write(counts_.data());

    argument_list arguments;
    arguments.add(range_buckets()).add(buckets_).add(counts.memory());
    arguments.add(totals.keys.items.memory()).add(totals.values.items.memory());
    launch("list_totals", arguments, totals.values.items);
    copy_bytes(queue_, heap_.memory(), 0, totals.keys.heap.memory(), 0, sizeof(std::uint64_t) * heap_end());

    buckets_ = {};
    heap_ = {heap_.type(), queue_};
    std::ranges::fill(counts_, 0);
    return totals;
}

void string_totals::launch(const char* kernel, const argument_list& arguments,
                           const untyped_vector& values) const {
    bound_recipe code;
    code.alias("cell_t", type_of<string_cell>())
        .alias("value_t", job_.map.value)
        .reader("value", job_.map.value, values.items())
        .function("combine", job_.map.value, job_.combine)
        .include("strings/string_totals.cl");
    code.launch({queue_, 0, 0, ranges_}, {schedule::chunks, {}, variant_of(queue_)}, kernel, ranges_,
                arguments);
}

} // namespace vex::detail::mapreduce
