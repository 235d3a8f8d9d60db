// The compiled side of eval, views and stencils.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

namespace vex::detail {

/// Evaluates each item once, and stores nothing. `where`, if given, says which queue takes which items.
void evaluate(term value, const std::optional<layout>& where = {});

/// The queues of the first operand that has any, and the size of the first that has one.
std::pair<queue_list, std::size_t> properties_of(const term& items);

struct axis {
    std::size_t length;
    std::ptrdiff_t stride;

    friend bool operator==(const axis&, const axis&) = default;
};

/// The items `start + i0 * stride0 + i1 * stride1...`, with the last axis running fastest.
struct slice_ref {
    std::size_t size() const;

    /// One more than the highest item. Throws if the lowest is negative.
    std::size_t items_needed() const;

    std::size_t start;
    std::span<const axis> axes;
};

void set_row_major_strides(std::span<axis> axes);
void set_reshaping_strides(std::span<axis> axes, std::span<const std::size_t> source_axes);

/// Cuts axis `number` of a row-major block down to a range. Returns how far that moves the slice's start.
std::size_t narrow_axis(axis& whole, std::size_t number, std::ptrdiff_t start, std::ptrdiff_t stride,
                        std::ptrdiff_t stop);

/// Deals the axes out, in order: to `folded` those that `numbers` name. Spare `kept` axes get one item.
void split_axes(std::span<const axis> all, std::span<const std::size_t> numbers, std::span<axis> kept,
                std::span<axis> folded);

/// A gslice, as the device sees it.
type_ref slice_type(std::size_t dimensions);

/// The index in the source of each item of a slice, and its operands.
expr slice_index_structure(std::size_t dimensions);
void add_slice_index(const collector& into, const slice_ref& slice, const type_ref& type, const void* data);

void require_items(const char* operation, std::size_t needed, std::optional<std::size_t> size);

/// Says that the operands from `first` on are the source of a view, and throws unless it has the slice's
/// items.
void note_sliced(const collector& into, std::size_t first, const expr_node& source, const slice_ref& slice,
                 const char* operation);

/// The same for those of a permutation's index and source. For a checked one it adds the size of the source.
void note_permuted(const collector& into, std::size_t first, const expr_node& permutation);
expr permutation_structure(const type_ref& type, const expr& index, const expr& source);

/// Runs a reduction, and blocks. It checks nothing unless both terms have a size.
void require_indices_within(const term& index, const term& source);

/// Its children are the index of each fold's first item, the folded slice, an identity, and the source.
expr axis_fold_structure(const type_ref& type, standard_operator which, std::vector<expr> children);

/// The fold's operands begin at `first`, and those of its source at `source`. A fold with one result stands
/// beside any size.
void note_folded(const collector& into, std::size_t first, std::size_t source);

/// A vector that is made only once the call's layout is known. It has the size of `inputs` if those have one.
void add_computed_vector(const collector& into, const type_ref& item, const term& inputs,
                         std::function<vector_storage(const layout&)> compute);

/// Each partition of the result has all the items.
vector_storage replicate(term items);
void add_replica(const collector& into, const type_ref& item, const vector_storage& copies);

/// The items that a stencil reads for one result.
struct window {
    unsigned width = 0;
    unsigned before = 0; ///< how many of them precede the current item
};

struct stencil_weights {
    stencil_weights(const queue_list& queues, type_ref weight, const void* values, std::size_t count,
                    std::size_t center);

    type_ref type;
    window around;
    vector_storage copies; ///< each partition holds them all
};

/// A sum with weights of that type, or else a function of the window.
expr stencil_structure(const type_ref& type, const type_ref& weight, const function_ref& function = {});

/// A source that is not a vector of `type` is stored in one before the kernel runs. `weights` is null for a
/// function.
void add_stencil_operands(const collector& into, const type_ref& type, term source, window around,
                          const stencil_weights* weights);

} // namespace vex::detail
