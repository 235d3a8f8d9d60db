#include "mapreduce/string_totals.hpp"

#include "core/arithmetic.hpp"
#include "mapreduce/string_cell.hpp"
#include "mapreduce/string_order.hpp"
#include "runtime/buffer.hpp"

#include <algorithm>
#include <numeric>

namespace vex::detail::mapreduce {
namespace {

// The owner of each range reads all the hashes. With more ranges, that would be most of its work.
constexpr std::size_t most_ranges = 16;

constexpr std::size_t fewest_range_slots = 4;
constexpr std::size_t most_first_range_slots = 4096;
constexpr unsigned growth_bits = 2;

// Beside the slots, long strings may take this fraction of their room.
constexpr std::size_t heap_divisor = 4;

std::size_t slot_bytes_for(const type_info& value) {
    const std::size_t alignment = std::max(alignof(string_cell), value.alignment);
    return round_up(round_up(sizeof(string_cell), alignment) + value.size, alignment);
}

} // namespace

bool string_totals::suits(const job_info& job, const backend::command_queue& queue) {
    return job.combine && !job.compare && is_string(job.map.key) &&
           !has_member(job.map.value, type_kind::real) && !has_member(job.map.value, type_kind::opaque) &&
           schedule_of(queue) == schedule::chunks;
}

string_totals::string_totals(const job_info& job, const backend::command_queue& queue, std::size_t most_bytes)
    : job_(job), queue_(queue),
      ranges_(std::min<std::size_t>(queue.device().traits().compute_units, most_ranges)),
      slot_bytes_(slot_bytes_for(*job.map.value)),
      most_heap_words_(most_bytes / heap_divisor / sizeof(std::uint64_t)),
      most_range_slots_(static_cast<std::uint32_t>(
          std::max(std::min(most_bytes, queue.device().traits().max_buffer_bytes) / slot_bytes_ / ranges_,
                   fewest_range_slots))),
      heap_(type_of<std::uint64_t>(), queue), counts_(ranges_ + 1) {
    while (range_slots() > most_first_range_slots)
        shift_ += growth_bits;
}

string_totals::intake::intake(const table& all, std::size_t ranges)
    : records(all), hashes(all.queue(), string_hashes(all.keys)),
      left(type_of<std::uint64_t>(), all.queue(), ranges) {
    left.write(std::vector<std::uint64_t>(ranges, all.size()).data());
}

std::size_t string_totals::size() const {
    return std::reduce(counts_.begin(), counts_.end() - 1, std::size_t{0});
}

void string_totals::add(const table& records, const std::function<void()>& make_room) {
    for (const intake coming(records, ranges_); !fill(coming);) {
        if (shift_ > 0)
            grow();
        else
            make_room();
    }
    if (heap_end() > most_heap_words_) make_room();
}

bool string_totals::fill(const intake& coming) {
    const table& records = coming.records;
    if (slots_.bytes() == 0) slots_ = {queue_, ranges_ * range_slots() * slot_bytes_};
    reserve_heap(heap_end() + records.keys.heap.size());
    const untyped_vector counts(type_of<std::uint32_t>(), queue_, counts_.size());
    counts.write(counts_.data());

    argument_list arguments;
    arguments.add(records.size());
    for (const untyped_vector* each :
         {&coming.hashes, &records.keys.items, &records.keys.heap, &records.values.items, &coming.left})
        arguments.add(each->memory());
    const std::uint32_t most_range_keys = range_slots() / 4 * 3;
    arguments.add(range_slots()).add(most_range_keys).add(slots_).add(counts.memory()).add(heap_.memory());
    launch("add_to_totals", arguments);

    std::vector<std::uint64_t> left(ranges_);
    coming.left.read(0, left.size(), left.data());
    counts.read(0, counts_.size(), counts_.data());
    return std::ranges::max(left) == 0;
}

void string_totals::grow() {
    const table kept = take();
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

table string_totals::take() {
    const table totals{{job_.map.key, queue_, size(), heap_end()}, {job_.map.value, queue_, size()}};
    const untyped_vector counts(type_of<std::uint32_t>(), queue_, counts_.size());
    counts.write(counts_.data());

    argument_list arguments;
    arguments.add(range_slots()).add(slots_).add(counts.memory());
    arguments.add(totals.keys.items.memory()).add(totals.values.items.memory());
    launch("list_totals", arguments);
    copy_bytes(queue_, heap_.memory(), 0, totals.keys.heap.memory(), 0, sizeof(std::uint64_t) * heap_end());

    slots_ = {};
    heap_ = {heap_.type(), queue_};
    std::ranges::fill(counts_, 0);
    return totals;
}

void string_totals::launch(const char* kernel, const argument_list& arguments) const {
    fragment code;
    code.alias("cell_t", type_of<string_cell>())
        .alias("value_t", job_.map.value)
        .function("combine", job_.map.value, job_.combine)
        .include("device/string_totals.cl");
    code.launch({queue_, 0, 0, ranges_}, {schedule::chunks, {}, variant_of(queue_)}, kernel, ranges_,
                arguments);
}

} // namespace vex::detail::mapreduce
