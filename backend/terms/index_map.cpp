#include "terms/index_map.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <iterator>
#include <utility>

namespace vex::detail {
namespace {

/// `sum + a * b`, which must be a valid index.
template <class Factor>
std::ptrdiff_t checked_product(std::size_t a, Factor b, std::ptrdiff_t sum = 0) {
    std::ptrdiff_t result = 0;
    if (__builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, sum, &result))
        throw error(formatted("a shape of {} times {} items has too many to index", a, b));
    return result;
}

std::ptrdiff_t inside(axis_rule rule, std::ptrdiff_t at, std::ptrdiff_t extent) {
    const bool is_inside = at >= 0 && at < extent;
    if (rule == axis_rule::beyond) return is_inside ? 0 : 1;
    if (is_inside) return at;
    if (rule == axis_rule::wrapped) return at - extent;
    if (rule == axis_rule::mirrored) return at < 0 ? -at : 2 * extent - 2 - at;
    return at < 0 ? 0 : extent - 1;
}

/// Of what the axis adds to the index.
item_span span_of(const map_axis& axis) {
    std::ptrdiff_t low = 0;
    std::ptrdiff_t high = checked_product(axis.length - 1, axis.has_edges() ? axis.step : axis.stride);
    if (!axis.has_edges()) return {std::min(low, high), std::max(low, high)};

    const std::ptrdiff_t from = axis.first + std::min(low, high);
    const std::ptrdiff_t to = axis.first + std::max(low, high);
    low = high = inside(axis.rule, from, axis.extent);
    for (const std::ptrdiff_t turn :
         {to, std::ptrdiff_t{-1}, std::ptrdiff_t{0}, axis.extent - 1, axis.extent}) {
        if (turn < from || turn > to) continue;
        low = std::min(low, inside(axis.rule, turn, axis.extent));
        high = std::max(high, inside(axis.rule, turn, axis.extent));
    }
    return {std::min(low * axis.stride, high * axis.stride), std::max(low * axis.stride, high * axis.stride)};
}

/// The remainders of a map's items, unless they wrap around.
std::optional<item_span> remainders_of(const index_map& map, std::ptrdiff_t period) {
    item_span reach{map.start, map.start};
    for (const map_axis& axis : map.axes) {
        if (axis.stride % period == 0) continue;
        reach.low += span_of(axis).low;
        reach.high += span_of(axis).high;
    }
    const std::ptrdiff_t low = (reach.low % period + period) % period;
    if (low + reach.high - reach.low >= period) return std::nullopt;
    return item_span{low, low + reach.high - reach.low};
}

bool lie_apart(const item_span& a, const item_span& b) {
    return a.high < b.low || b.high < a.low;
}

/// Follows each axis of an outer map along one axis of the inner, which it must not leave.
class composition {
public:
    composition(index_map inner, std::ptrdiff_t origin)
        : inner_(std::move(inner)), tracks_(inner_.axes.size()) {
        std::ptrdiff_t pitch = 1;
        for (std::size_t k = tracks_.size(); k-- > 0;) {
            const auto length = static_cast<std::ptrdiff_t>(inner_.axes[k].length);
            const std::ptrdiff_t at = k == 0 ? origin / pitch : origin / pitch % length;
            tracks_[k] = {pitch, length, at, {at, at}};
            pitch *= length;
        }
    }

    bool add(const map_axis& axis) {
        const auto last = (axis.has_edges() ? axis.extent : static_cast<std::ptrdiff_t>(axis.length)) - 1;
        if (axis.stride == 0 || last == 0 || tracks_.empty()) {
            result_.axes.push_back({axis.length, 0});
            return true;
        }
        const auto along = std::ranges::find_if(
            tracks_, [&](const track& each) { return each.pitch <= std::abs(axis.stride); });
        if (axis.stride % along->pitch != 0) return false;
        const std::ptrdiff_t step = axis.stride / along->pitch;
        if (last * std::abs(step) >= along->length)
            return along != tracks_.begin() && split(axis, *along, step);
        (step < 0 ? along->reach.low : along->reach.high) += last * step;

        const map_axis& inner = inner_.axes[along - tracks_.begin()];
        map_axis& added = result_.axes.emplace_back(inner.has_edges() ? inner : axis);
        if (!inner.has_edges()) {
            added.stride = step * inner.stride;
            return true;
        }
        added.length = axis.length;
        added.first += along->origin * inner.step;
        added.step *= step;
        return !axis.has_edges() && !std::exchange(along->is_taken, true);
    }

    std::optional<index_map> finish() {
        result_.start = inner_.start;
        for (std::size_t k = 0; k < tracks_.size(); ++k) {
            if (tracks_[k].reach.low < 0 || tracks_[k].reach.high >= tracks_[k].length) return std::nullopt;
            if (!tracks_[k].is_taken) result_.start += inner_.axes[k].offset_at(tracks_[k].origin);
        }
        return std::move(result_);
    }

private:
    /// An axis of the inner map.
    struct track {
        std::ptrdiff_t pitch; ///< between the indices of two neighbours on it
        std::ptrdiff_t length;
        std::ptrdiff_t origin;
        item_span reach;
        bool is_taken = false; ///< an axis of the result has its edges
    };

    bool split(const map_axis& axis, const track& along, std::ptrdiff_t step) {
        const std::ptrdiff_t lap = along.length / std::abs(step);
        return !axis.has_edges() && along.length % step == 0 && axis.length % lap == 0 &&
               add({axis.length / lap, axis.stride * lap}) &&
               add({static_cast<std::size_t>(lap), axis.stride});
    }

    index_map inner_;
    short_list<track, 4> tracks_;
    index_map result_;
};

} // namespace

std::ptrdiff_t map_axis::offset_at(std::size_t coordinate) const {
    const auto at = static_cast<std::ptrdiff_t>(coordinate);
    return stride * (has_edges() ? inside(rule, first + at * step, extent) : at);
}

index_map index_map::dense(std::span<const std::size_t> lengths) {
    index_map map;
    map.axes.resize(lengths.size());
    std::ptrdiff_t stride = 1;
    for (std::size_t k = lengths.size(); k-- > 0;) {
        map.axes[k] = {lengths[k], stride};
        stride = checked_product(lengths[k], stride);
    }
    return map;
}

std::size_t index_map::size() const {
    std::ptrdiff_t items = 1;
    for (const map_axis& axis : axes)
        items = checked_product(axis.length, items);
    return items;
}

item_span index_map::span() const {
    item_span whole{start, start};
    for (const map_axis& axis : axes) {
        const item_span own = span_of(axis);
        whole = {checked_product(1, own.low, whole.low), checked_product(1, own.high, whole.high)};
    }
    return whole;
}

std::ptrdiff_t index_map::at(std::size_t index) const {
    std::ptrdiff_t item = start;
    for (std::size_t k = axes.size(); k-- > 0; index /= axes[k].length)
        item += axes[k].offset_at(index % axes[k].length);
    return item;
}

index_map index_map::merged() const {
    index_map few{start, {}};
    for (const map_axis& axis : axes) {
        map_axis* slower = few.axes.empty() ? nullptr : &few.axes.back();
        if (axis.length == 1)
            few.start += axis.offset_at(0);
        else if (slower != nullptr && !slower->has_edges() && !axis.has_edges() &&
                 slower->stride == axis.stride * static_cast<std::ptrdiff_t>(axis.length))
            *slower = {slower->length * axis.length, axis.stride};
        else
            few.axes.push_back(axis);
    }
    return few;
}

bool index_map::is_identity() const {
    const index_map few = merged();
    return few.start == 0 && (few.axes.empty() || few == dense(size()));
}

void index_map::narrow(std::size_t axis, std::size_t begin, std::size_t count) {
    map_axis& cut = axes[axis];
    (cut.has_edges() ? cut.first : start) +=
        static_cast<std::ptrdiff_t>(begin) * (cut.has_edges() ? cut.step : cut.stride);
    cut.length = count;
}

bool index_map::has_distinct_items() const {
    short_list<map_axis, 4> steps;
    std::ranges::copy_if(axes, std::back_inserter(steps),
                         [](const map_axis& each) { return each.length > 1; });
    std::ranges::sort(steps, {}, [](const map_axis& each) { return std::abs(each.stride); });
    std::ptrdiff_t covered = 0;
    for (const map_axis& axis : steps) {
        if (axis.has_edges() || std::abs(axis.stride) <= covered) return false;
        covered += span_of(axis).high - span_of(axis).low;
    }
    return true;
}

// Columns of a matrix interleave, but their items leave different remainders by the length of a row.
bool index_map::may_meet(const index_map& other) const {
    if (size() == 0 || other.size() == 0 || lie_apart(span(), other.span())) return false;
    for (const index_map* map : {this, &other}) {
        for (const map_axis& axis : map->axes) {
            if (axis.stride == 0) continue;
            const auto ours = remainders_of(*this, std::abs(axis.stride));
            const auto theirs = remainders_of(other, std::abs(axis.stride));
            if (ours && theirs && lie_apart(*ours, *theirs)) return false;
        }
    }
    return true;
}

map_form index_map::form() const {
    if (axes.size() > map_form::most_axes)
        throw error(formatted("an expression has {} axes that cannot be merged, and the limit is {}",
                              axes.size(), map_form::most_axes));
    map_form form{.from = from, .is_aligned = is_aligned, .is_narrow = is_narrow};
    for (const map_axis& axis : axes)
        form.add_axis(axis.stride == 0 ? axis_rule::still : axis.rule, axis.stride != 0 && axis.step != 1);
    form.is_contiguous =
        from == coordinates::placed && !axes.empty() && axes.back().stride == 1 && axes.back().step == 1;
    return form;
}

std::int64_t index_map::number(map_number which, unsigned axis) const {
    const unsigned bits = is_narrow ? 32 : 64;
    switch (which) {
    case map_number::start: return start;
    case map_number::length: return static_cast<std::int64_t>(axes[axis].length);
    case map_number::reciprocal:
        return static_cast<std::int64_t>(divisor(axes[axis].length, bits).reciprocal);
    case map_number::shift: return divisor(axes[axis].length, bits).shift;
    case map_number::stride: return axes[axis].stride;
    case map_number::first: return axes[axis].first;
    case map_number::step: return axes[axis].step;
    default: return axes[axis].extent;
    }
}

std::optional<index_map> composed(const index_map& inner, const index_map& outer) {
    if (outer.size() == 0 || inner.size() == 0) return outer;
    composition both(inner.merged(), outer.start);
    for (const map_axis& axis : outer.axes)
        if (!both.add(axis)) return std::nullopt;
    return both.finish();
}

divisor::divisor(std::size_t length, unsigned bits)
    : reciprocal(0), shift(static_cast<unsigned>(std::bit_width(std::max<std::size_t>(length, 1) - 1))) {
    __extension__ using wide = unsigned __int128;
    reciprocal =
        static_cast<std::uint64_t>(((wide{1} << (bits - 1 + shift)) - 1) / std::max<wide>(length, 1) + 1);
}

} // namespace vex::detail
