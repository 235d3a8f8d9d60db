// What the kernels that walk a strided space have in common; see kernels/thread/places.cl.
#pragma once

#include "algorithms/axes/placement.hpp"
#include "launch/bound_recipe.hpp"

#include <string>

namespace vex::detail {

/// A struct of coordinates, as a kernel's argument.
class coordinate_list {
public:
    explicit coordinate_list(bool is_narrow) : is_narrow_(is_narrow) {}

    template <std::integral... Numbers>
    coordinate_list& add(Numbers... numbers) {
        (append(static_cast<std::int64_t>(numbers)), ...);
        return *this;
    }

    /// A divisor_t for each.
    coordinate_list& add_divisors(const length_list& lengths);

    void add_to(argument_list& arguments) const { arguments.add_bytes(bytes_.data(), bytes_.size()); }

private:
    void append(std::int64_t number);

    bool is_narrow_;
    short_list<std::byte, 256> bytes_;
};

/// One such kernel, while it is being planned.
struct space_kernel {
    space_kernel(const strided_space& space, const work_range& range);

    /// The shape that a budget gives items of `widest` bytes, in packs or one by one.
    tile_shape shape_for(const tile_budget& budget, unsigned pack) const;
    unsigned pack_for(const tile_budget& budget) const;

    /// Commits the space, and gives the kernel its first two terms as `target` and `value`.
    void assign(strided_space& space, std::size_t lead = 0);

    /// `staged` is what the value reads from the kernel, if anything.
    void stage(const type_ref& staged);

    /// For a CPU: aligns the target's packs if that lets it stream, and returns their lead, or else -1.
    std::ptrdiff_t assign_rows(strided_space& space);

    /// How many of a CPU's `units`, each of so many items, go into a chunk.
    std::size_t chunk_of(std::size_t units, std::size_t unit_items) const;

    /// `digits` are the lengths of the kernel's `space`.
    void launch(std::string_view entry, std::size_t blocks, const length_list& digits,
                const coordinate_list& grid, std::initializer_list<buffer> memory = {}) const;

    coordinate_list grid() const { return coordinate_list(is_narrow); }

    const work_range& where;
    bool in_chunks;
    bool is_narrow;

    /// Smaller work gets one kernel for all its shapes, since to compile another would cost more than it
    /// saved.
    bool is_large;

    std::size_t widest = 1; ///< of the items in memory
    launch_plan plan;
    bound_recipe code;
};

/// What an expression reads as the kernel's `staged`, or as a member of that.
term staged_term(const type_ref& type, const std::string& member = {});

} // namespace vex::detail
