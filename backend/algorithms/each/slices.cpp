#include <vexil/compiled/algorithms/views.hpp>

#include "base/text.hpp"

#include <vexil/error.hpp>
#include <vexil/views/extents.hpp>

#include <algorithm>
#include <iterator>
#include <limits>
#include <numeric>
#include <utility>

namespace vex::detail {
namespace {

std::size_t magnitude(std::ptrdiff_t value) {
    return value < 0 ? 0 - static_cast<std::size_t>(value) : static_cast<std::size_t>(value);
}

/// `sum + a * b`, which must be a valid index.
std::size_t checked_product(std::size_t a, std::size_t b, std::size_t sum = 0) {
    constexpr std::size_t most = std::numeric_limits<std::ptrdiff_t>::max();
    if (sum > most || (b != 0 && a > (most - sum) / b))
        throw error(formatted("slice: {} times {} items from item {} are too many to index", a, b, sum));
    return sum + a * b;
}

/// The lowest and the highest item of a slice that is not empty.
struct item_bounds {
    std::ptrdiff_t low;
    std::size_t high;
};

item_bounds bounds_of(const slice_ref& slice) {
    std::size_t back = 0;
    std::size_t high = slice.start;
    for (const auto& [length, stride] : slice.axes) {
        std::size_t& end = stride < 0 ? back : high;
        end = checked_product(length - 1, magnitude(stride), end);
    }
    return {static_cast<std::ptrdiff_t>(slice.start - back), checked_product(0, 0, high)};
}

std::vector<bool> choose_axes(const char* operation, std::span<const std::size_t> numbers,
                              std::size_t dimensions) {
    std::vector<bool> is_chosen(dimensions);
    for (const std::size_t number : numbers) {
        if (number >= dimensions)
            throw error(formatted("{}: there is no axis {} among {}; axes count from 0", operation,
                                  static_cast<std::ptrdiff_t>(number), dimensions));
        if (is_chosen[number]) throw error(formatted("{}: axis {} is named twice", operation, number));
        is_chosen[number] = true;
    }
    return is_chosen;
}

} // namespace

std::size_t slice_ref::size() const {
    std::size_t items = 1;
    for (const axis& each : axes)
        items = checked_product(items, each.length);
    return items;
}

std::size_t slice_ref::items_needed() const {
    if (size() == 0) return 0;
    const item_bounds bounds = bounds_of(*this);
    if (bounds.low < 0)
        throw error(formatted("slice: it starts at item {} and steps back to item {}, before the first",
                              start, bounds.low));
    return bounds.high + 1;
}

void require_one_per_axis(std::size_t values, std::size_t dimensions) {
    if (values != dimensions)
        throw error(formatted("slice: {} values for {} axes; give one for each", values, dimensions));
}

void set_row_major_strides(std::span<axis> axes) {
    std::size_t stride = 1;
    for (std::size_t k = axes.size(); k-- > 0;) {
        axes[k].stride = static_cast<std::ptrdiff_t>(stride);
        stride = checked_product(stride, axes[k].length);
    }
}

std::size_t narrow_axis(axis& whole, std::size_t number, std::ptrdiff_t start, std::ptrdiff_t stride,
                        std::ptrdiff_t stop) {
    const auto fail = [&](const std::string& problem) {
        throw error(
            formatted("slice: range({}, {}, {}) on axis {} {}", start, stride, stop, number, problem));
    };
    if (stride == 0) fail("has a stride of 0");
    if (start == stop) {
        whole.length = 0;
        return 0;
    }
    if ((stop < start) != (stride < 0))
        fail(formatted("steps away from its end; give it a {} stride",
                       stop < start ? "negative" : "positive"));

    const auto first = static_cast<std::size_t>(start);
    const std::size_t distance =
        static_cast<std::size_t>(std::max(start, stop)) - static_cast<std::size_t>(std::min(start, stop));
    const std::size_t steps = (distance - 1) / magnitude(stride);
    const std::size_t room = stride < 0 ? first : whole.length - 1 - first;
    if (first >= whole.length || steps * magnitude(stride) > room)
        fail(formatted("goes outside its {} items", whole.length));

    const std::size_t offset = first * magnitude(whole.stride);
    whole = {steps + 1, steps == 0 ? whole.stride : whole.stride * stride};
    return offset;
}

void split_axes(std::span<const axis> all, std::span<const std::size_t> numbers, std::span<axis> kept,
                std::span<axis> folded) {
    const std::vector<bool> is_folded = choose_axes("reduce", numbers, all.size());
    std::ranges::fill(kept, axis{1, 0});
    auto next_kept = kept.begin();
    auto next_folded = folded.begin();
    for (std::size_t k = 0; k < all.size(); ++k)
        *(is_folded[k] ? next_folded++ : next_kept++) = all[k];

    // A lone result is then the same at any index.
    for (axis& each : kept)
        if (each.length == 1) each.stride = 0;
}

void set_reshaping_strides(std::span<axis> axes, std::span<const std::size_t> source_axes) {
    choose_axes("reshape", source_axes, axes.size());
    for (axis& each : axes)
        each.stride = 0;
    std::size_t stride = 1;
    for (std::size_t k = source_axes.size(); k-- > 0;) {
        axes[source_axes[k]].stride = static_cast<std::ptrdiff_t>(stride);
        stride = checked_product(stride, axes[source_axes[k]].length);
    }
}

} // namespace vex::detail
