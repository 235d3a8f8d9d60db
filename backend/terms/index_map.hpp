// Which item of a source stands at each index of an expression. The index is taken apart into row-major
// coordinates, and each of those moves through the source by a stride. Slices, transposes, broadcasts and
// shifts are all such maps, and a map of a map is nearly always one too.
#pragma once

#include "base/sizes.hpp"
#include "generate/map_form.hpp"

#include <cstddef>
#include <optional>
#include <span>

namespace vex::detail {

struct map_axis {
    bool operator==(const map_axis&) const = default;
    bool has_edges() const { return rule > axis_rule::plain; }

    /// What the coordinate adds to the index.
    std::ptrdiff_t offset_at(std::size_t coordinate) const;

    std::size_t length = 1;
    std::ptrdiff_t stride = 0;

    // With edges, coordinate c stands for what the rule makes of `first + c * step` on an axis of that
    // extent.
    axis_rule rule = axis_rule::plain;
    std::ptrdiff_t first = 0;
    std::ptrdiff_t step = 1;
    std::ptrdiff_t extent = 0;
};

/// From the lowest item to the highest.
struct item_span {
    std::ptrdiff_t low;
    std::ptrdiff_t high;
};

using length_list = short_list<std::size_t, 6>;

struct index_map {
    /// The identity, with axes of these lengths.
    static index_map dense(std::span<const std::size_t> lengths);
    static index_map dense(std::size_t size) { return {0, {{size, 1}}}; }

    bool operator==(const index_map&) const = default;

    /// Both throw if an index would overflow. `span` needs a map that is not empty.
    std::size_t size() const;
    item_span span() const;

    std::ptrdiff_t at(std::size_t index) const;

    /// The same function with as few axes as can be.
    index_map merged() const;
    bool is_identity() const;

    /// Keeps `count` coordinates of an axis, from `begin` on.
    void narrow(std::size_t axis, std::size_t begin, std::size_t count);

    // These two err on the side of sharing.
    bool has_distinct_items() const;
    bool may_meet(const index_map& other) const;

    map_form form() const;
    std::int64_t number(map_number which, unsigned axis) const;

    std::ptrdiff_t start = 0;
    short_list<map_axis, 4> axes;

    // As in map_form.
    coordinates from = coordinates::divided;
    bool is_aligned = false;
    bool is_narrow = false;
};

/// `inner(outer(i))`, if that is a map. It has the axes of `outer`, some of which may be split in two.
std::optional<index_map> composed(const index_map& inner, const index_map& outer);

/// What kernels/thread/coordinates.cl divides by.
struct divisor {
    divisor(std::size_t length, unsigned bits);

    std::uint64_t reciprocal;
    unsigned shift;
};

} // namespace vex::detail
