// What fills one slot of an expression: its data, and how the node above it reads that. The kind of node that
// adds an operand says all of this, so checks, copies and launches need know nothing about the kinds.
#pragma once

#include "base/sizes.hpp"

#include <vexil/compiled/terms/term.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <variant>

namespace vex::detail {

/// One value, or one for each partition.
struct scalar_data {
    bool operator==(const scalar_data&) const = default;
    const std::byte* on_part(std::size_t part) const { return bytes.data() + part * stride; }

    short_list<std::byte, 16> bytes;
    std::size_t stride = 0;
};

struct position_data {
    bool operator==(const position_data&) const = default;

    std::uint64_t offset = 0;
    std::optional<std::size_t> length{};  ///< the size that it gives an expression
    bool yields = false;                  ///< it gives that size only if nothing else has one
    std::optional<std::ptrdiff_t> axis{}; ///< it is to count along that one, once the shape is known
};

struct constant_data {
    bool operator==(const constant_data&) const = default;
    std::uint32_t value = 0;
};

/// A scalar that is on the devices.
struct resident_value; // terms/resident_value.hpp
using resident_data = std::shared_ptr<const resident_value>;

/// It stays only until its term is complete.
using lambda_data = std::shared_ptr<const callable>;

/// Data that only some calls can supply. The others refuse it, with this complaint.
struct missing_data {
    bool operator==(const missing_data&) const = default;
    const char* complaint = nullptr;
};

/// Which items of an operand are read for item i of the expression.
enum class reading : std::uint8_t {
    own_item,
    neighbours,    ///< those around item i
    slice_item,    ///< item i of the operand's slice
    mapped_item,   ///< item i of its map, which also gives the expression its size
    any_item,      ///< so the vector must be on one device
    own_partition, ///< any of the partition that is on the same device
    any_copy ///< any; a kernel gets the partition in its own context, so each must first get all the items
};

struct index_map;

class call_signature;

/// Work that an operand needs before a kernel reads it.
class preparation {
public:
    /// `call` is where the kernel will run.
    virtual void prepare(operand& bound, const layout& call) const = 0;

    /// Adds all that the work depends on. By default, a call that has it is not ordinary.
    virtual void sign(const operand& bound, call_signature& call) const;

protected:
    ~preparation() = default;
};

/// Of the marks that come from tags.
inline constexpr std::uint64_t tag_bit = std::uint64_t{1} << 63;

struct operand {
    const vector_storage* vector() const { return std::get_if<vector_storage>(&data); }

    /// Whether its item i goes with item i of the expression, so that the two have one size and partition.
    bool is_in_step() const { return reads == reading::own_item || reads == reading::neighbours; }

    bool is_tagged() const { return (mark & tag_bit) != 0; }

    /// Whether one kernel parameter can serve for both.
    bool is_same_as(const operand& other) const;

    /// Says that a node above reads it at other indices than its own.
    void set_gathered() {
        if (reads != reading::own_partition && reads != reading::any_copy) reads = reading::any_item;
    }

    /// A buffer is scratch on one queue, which only engines take.
    std::variant<missing_data, vector_storage, buffer, scalar_data, position_data, constant_data, lambda_data,
                 resident_data>
        data;
    type_ref type{}; ///< of an item, or of the scalar
    reading reads = reading::own_item;
    bool is_pointer = false;     ///< the expression has the vector's address, and not its items
    bool is_written = false;     ///< by the expression itself, as with `++`
    bool may_repeat = false;     ///< its slice names some item twice
    bool needs_items = false;    ///< it is read even if it has none
    bool is_computed = false;    ///< its pending work is a computed_array
    bool stays_in_cache = false; ///< it is so small that reading it costs nothing
    bool has_hot_front = false;  ///< most reads fall on its first items, which are worth keeping in the cache

    /// Copies of one scalar have one mark, and so do operands with one tag. Two scalars that merely happen to
    /// be equal have different ones, so their values never change the kernel.
    std::uint64_t mark = 0;

    std::shared_ptr<const std::vector<std::size_t>> shape{}; ///< without one it is flat
    std::shared_ptr<const index_map> map{};                  ///< the leaf applies it to its index
    std::shared_ptr<const index_map> slice{}; ///< if there is one, no item outside it is touched
    std::shared_ptr<const preparation> pending{};
};

/// A preparation that gives an operand other data.
std::shared_ptr<const preparation>
supplied_by(std::function<decltype(operand::data)(const layout& call)> supply);

/// The operands of the vectors that a target stores to.
short_list<std::size_t, 4> stored_slots(const expr_node& target);

// Leaves that only the library makes.

term buffer_term(const type_ref& type, const buffer& memory);
term scalar_term(const type_ref& type, const void* value);

/// Item i is `offset + i`, counted through the whole vector.
term position_term(std::uint64_t offset = 0);

/// The address of the first item of a term that is a vector or a buffer.
term address_term(term items);
expr address_structure(const type_ref& item);

/// A scalar that differs by partition: the bytes are an array of `type`.
term per_partition_term(const type_ref& type, std::span<const std::byte> values);

template <class T>
term per_partition_term(const type_ref& type, const std::vector<T>& values) {
    return per_partition_term(type, std::as_bytes(std::span(values)));
}

/// Each child with its own operands. The children must share none, as they may after `combine`.
std::vector<term> children_of(const term& whole);

/// A node over these terms. Operands that they have in common are kept once, and so is the work on them.
term combine(expr_node node, std::span<const term> children);

/// Whether the two have one structure, and the same data in each slot, with no work pending.
bool are_alike(const term& a, const term& b);

/// The same expression, whose vectors share kernel parameters with their equals in other terms that came from
/// here.
term with_shared_loads(term items);

} // namespace vex::detail
