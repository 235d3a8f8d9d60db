// From terms with views to a space that one kernel can walk.
//
// First the views are *dissolved*: their maps are pushed down to the leaves, each of which then goes straight
// from the expression's index to its own item. Then the maps are all cut into the same axes, as few as can
// be. A view or a leaf that does not fit stays a gather, which divides for itself, so every term has a place.
#pragma once

#include "algorithms/axes/computed.hpp"
#include "terms/rewrite.hpp"

#include <functional>

namespace vex::detail {

/// Item i is item `order(i)` of a settled term. Each leaf that is read in step then reads a `mapped_item`.
term dissolved(const subterm& items, const index_map& order);

inline term dissolved(const term& items, const index_map& order) {
    return dissolved(all_of_term(items), order);
}

inline bool is_mapped(const operand& bound) {
    return bound.reads == reading::mapped_item;
}

/// Does the pending work of a dissolved term, and checks that the queues can run it.
void make_ready(const char* operation, term& items, const queue_list& queues, std::size_t size);

struct strided_items {
    vector_storage items;
    index_map map; ///< with the axes of the term's shape
};

/// Nothing unless the term is a vector, or views of one that only stride through it.
std::optional<strided_items> strides_of(const char* operation, term source);

std::size_t product_of(const length_list& lengths);

/// Dissolved terms of one size, whose maps have the same axes.
class strided_space {
public:
    /// A mapped operand.
    struct access {
        std::size_t term;
        std::size_t slot;
        index_map map;
    };

    /// No axis is longer than it must be, and one ends where `cut` items do. The first term's maps always
    /// fit.
    strided_space(std::vector<term> dissolved_terms, std::size_t size, std::size_t cut = 1);

    /// With exactly these axes.
    strided_space(std::vector<term> dissolved_terms, length_list wanted);

    std::size_t size() const { return product_of(lengths); }
    std::size_t last() const { return lengths.size() - 1; }

    operand& operand_of(const access& each) { return terms[each.term].operands[each.slot]; }
    const operand& operand_of(const access& each) const { return terms[each.term].operands[each.slot]; }

    /// Whether it reads or writes memory, and is not a position.
    bool has_items(const access& each) const {
        return !std::holds_alternative<position_data>(operand_of(each).data);
    }

    /// Axis k becomes what `order[k]` was.
    void reorder(const length_list& order);
    void narrow(std::size_t axis, std::size_t begin, std::size_t count);

    /// Adds an axis of one item before that one.
    void insert_axis(std::size_t axis);

    /// Whether every index and coordinate fits an `int`.
    bool fits_int() const;

    /// Gives the operands their maps, as a kernel takes them. Packs of that many items begin `lead` before a
    /// row does; those that are then aligned move as whole words.
    void commit(bool is_narrow, unsigned pack = 1, std::size_t lead = 0);

    length_list lengths;
    std::vector<term> terms;
    std::vector<access> accesses;

private:
    void place();
};

/// If each row of the map lies in one piece, and all begin equally far into a pack, that distance.
std::optional<std::size_t> lead_of(const index_map& map, unsigned pack);

} // namespace vex::detail
