#include "algorithms/order/radix_sort.hpp"

#include "algorithms/order/key_sample.hpp"
#include "algorithms/order/radix_shortcuts.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "runtime/recording/recorder.hpp"

#include <algorithm>
#include <span>

namespace vex::detail {
namespace {

constexpr std::uint64_t every_bit = ~std::uint64_t{0};

/// Sorts by the last `telling` of the digits, and settles the ties, if that saves work. Returns the number of
/// passes.
std::size_t sort_by_digits(radix_passes& sort, const digit_shifts& digits, std::size_t telling) {
    // Settling the ties costs about as much as a pass.
    const std::span leading = std::span(digits).last(telling + 1 < digits.size() ? telling : digits.size());
    sort.expect(leading.size());
    sort.move_by(leading);
    if (leading.size() == digits.size() || settle_ties(sort, leading.front())) return sort.done();

    // The sample misled. The passes must still end on the same side.
    sort.move_by(digits);
    if (digits.size() % 2 != 0) sort.move_by(leading.last(1));
    return sort.done();
}

std::size_t sort_by_digits(radix_passes& sort, const digit_shifts& digits) {
    return sort_by_digits(sort, digits, digits.size());
}

std::size_t sort_in_chunks(radix_passes& sort) {
    const digit_shifts digits = unsorted_digits(sort);
    if (digits.size() < 2) return sort_by_digits(sort, digits);
    const key_sample sample(sort, sample_keys(sort));
    if (!sort.current().values && sort_by_counting(sort, sample.few_keys())) return 2;
    return sort_by_digits(sort, digits, sample.telling_digits(digits));
}

/// Fewer or narrower keys take all their passes sooner than a GPU's sample and its ties.
bool is_worth_a_sample(const radix_passes& sort) {
    constexpr std::size_t fewest_keys = std::size_t{1} << 19;
    return sort.key()->size > 4 &&
           (sort.where().size >= fewest_keys || overrides_of(sort.where().queue).forced_shape);
}

std::size_t sort_in_two_passes(radix_passes& sort) {
    const digit_shifts digits = unsorted_digits(sort);
    if (!is_worth_a_sample(sort) || digits.size() < 3) return sort_by_digits(sort, digits);
    return sort_by_digits(sort, digits, key_sample(sort, sample_keys(sort)).telling_digits(digits));
}

std::size_t sort_in_sweeps(radix_passes& sort) {
    const digit_shifts all = sort.digits_among(every_bit);
    if (!is_worth_a_sample(sort)) {
        // Waiting for the counts would cost a short sort more than it is likely to save.
        constexpr std::size_t worth_waiting = std::size_t{1} << 21;
        sort.count_all_digits();
        return sort_by_digits(sort, sort.where().size < worth_waiting ? all : sort.varying_digits());
    }

    std::vector<sampled_key> keys = sample_keys(sort);
    sort.count_all_digits();
    const key_sample sample(sort, std::move(keys)); // while the device counts
    const digit_shifts digits = sort.digits_among(sample.varying_bits()) == all ? all : sort.varying_digits();
    return sort_by_digits(sort, digits, sample.telling_digits(digits));
}

/// Returns the number of passes.
std::size_t sort_column(radix_passes sort) {
    const schedule order = sort.plan().pass.order;
    if (records_work()) { // the keys may be others in each replay
        if (order == schedule::look_back) sort.count_all_digits();
        return sort_by_digits(sort, sort.digits_among(every_bit));
    }
    if (order == schedule::look_back) return sort_in_sweeps(sort);
    return order == schedule::chunks ? sort_in_chunks(sort) : sort_in_two_passes(sort);
}

} // namespace

bool suits_radix_sort(const work_range& where, const records& items, const callable& order) {
    if (!order->facts.order || is_tiny_sort(where, bytes_of(items))) return false;
    const std::vector<type_ref> keys = column_types(items.keys.type());
    for (std::size_t c = 0; c < keys.size(); ++c)
        if (!computed_type(keys[c])->is_arithmetic() || keys[c]->id != order->parameters[c].type->id ||
            !plan_radix(where, bytes_of(keyed_by(items, c))))
            return false;
    return true;
}

void radix_sort(const work_range& where, const records& items, const records& spare, const callable& order) {
    const records* from = &items;
    const records* to = &spare;
    const direction way = order->facts.order.value();
    for (std::size_t column = key_columns_of(items); column-- > 0;) {
        const std::size_t passes = rehearsed(
            [&] { return sort_column({where, *from, *to, *from, which_pass::first, column, way}); });
        if (passes % 2 != 0) std::swap(from, to);
    }
    if (from == &spare) copy_records(where, spare, items);
}

// An expression has no bits to reinterpret, and a tile unrolls it many times.
bool can_radix_sort_from(const records& input, const records& output) {
    const auto is_readable = [](const term& source, const term& target) {
        const expr_node& node = *source.structure;
        const bool is_plain =
            node.type->kind == type_kind::unsigned_integer && node.calls <= 2 && !node.has_effects;
        return node.type->id == target.type()->id && (node.kind == node_kind::vector || is_plain);
    };
    return key_columns_of(output) == 1 &&
           std::ranges::equal(columns_of(input), columns_of(output), is_readable);
}

void radix_sort(const work_range& where, const records& input, const records& output, const records& spare,
                const callable& order) {
    const direction way = order->facts.order.value();
    const std::size_t passes =
        rehearsed([&] { return sort_column({where, input, output, spare, which_pass::last, 0, way}); });
    if (passes == 0) copy_records(where, input, output);
}

} // namespace vex::detail
