// What a kernel's text depends on in an index map (terms/index_map.hpp). The map's numbers are arguments.
#pragma once

#include <cstdint>
#include <string>

namespace vex::detail {

/// What a coordinate adds to the index. The last four first pass it through the function of that name in
/// kernels/thread/coordinates.cl.
enum class axis_rule : std::uint8_t { still, plain, wrapped, clamped, mirrored, beyond };

enum class coordinates : std::uint8_t {
    none,    ///< there is no map
    divided, ///< they are worked out from the item's index
    placed   ///< the kernel keeps them in `io->place`, except for the last, which is the hook's index
};

enum class map_number : std::uint8_t { start, length, reciprocal, shift, stride, first, step, extent };

struct map_form {
    static constexpr unsigned most_axes = 16;

    axis_rule rule(unsigned axis) const { return static_cast<axis_rule>(rules >> 4 * axis & 7); }
    bool has_edges(unsigned axis) const { return rule(axis) > axis_rule::plain; }
    bool has_step(unsigned axis) const { return (rules >> 4 * axis & 8) != 0; }
    bool has_stride(unsigned axis) const {
        return rule(axis) != axis_rule::still && (!is_contiguous || axis + 1 < axes);
    }

    void add_axis(axis_rule next, bool steps) {
        rules |= (static_cast<std::uint64_t>(next) | (steps ? 8U : 0U)) << 4 * axes++;
    }

    /// Calls `visit(number, axis)` for each of the kernel's arguments, in order.
    template <class Visit>
    void for_each_number(const Visit& visit) const {
        using enum map_number;
        if (from == coordinates::none) return;
        visit(start, 0);
        for (unsigned axis = 0; axis < axes; ++axis) {
            if (from == coordinates::divided && axis > 0)
                for (const map_number number : {length, reciprocal, shift})
                    visit(number, axis);
            if (has_stride(axis) && follows == 0) visit(stride, axis);
            if (has_edges(axis))
                for (const map_number number : {first, extent})
                    visit(number, axis);
            if (has_step(axis)) visit(step, axis);
        }
    }

    std::uint64_t rules = 0;
    std::uint16_t follows = 0; ///< if not 0, the slot that many before has the same memory and strides
    std::uint16_t axes = 0;
    coordinates from = coordinates::none;
    bool is_contiguous = false; ///< along the last axis
    bool is_aligned = false;    ///< and each pack may move as whole words
    bool is_narrow = false;     ///< its numbers and indices are `int`s
};

/// The name of a number among the kernel's operands.
std::string name_of(map_number number, unsigned axis, std::size_t slot);

/// Defines `name(io, i)`, which applies the map of that slot.
std::string define_map(const std::string& name, const map_form& form, std::size_t slot);

} // namespace vex::detail
