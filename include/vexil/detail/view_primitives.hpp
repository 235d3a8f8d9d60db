// The compiled side of eval, views and stencils.
#pragma once

#include <vexil/detail/term.hpp>

#include <cstddef>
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

void require_rank(std::size_t values, std::size_t rank);
void set_row_major_strides(std::span<axis> axes);
void set_reshaping_strides(std::span<axis> axes, std::span<const std::size_t> source_axes);

/// Cuts axis `number` of a row-major block down to a range. Returns how far that moves the slice's start.
std::size_t narrow_axis(axis& whole, std::size_t number, std::ptrdiff_t start, std::ptrdiff_t stride,
                        std::ptrdiff_t stop);

/// Deals the axes out, in order: to `folded` those that `numbers` name. Spare `kept` axes get one item.
void split_axes(std::span<const axis> all, std::span<const std::size_t> numbers, std::span<axis> kept,
                std::span<axis> folded);

/// A gslice, as the device sees it.
type_ref slice_type(std::size_t rank);

/// The index in the source of each item of a slice. Its operands are a position and the gslice.
expr slice_index_structure(std::size_t rank);

/// The size that the operands of a view's source share, if any has one. Throws if they differ.
std::optional<std::size_t> size_of_source(const char* operation, const char* reader, const expr_node& source,
                                          const operand* operands);
void require_items(const char* operation, std::size_t needed, std::optional<std::size_t> size);

/// Runs a reduction, and blocks. It checks nothing unless both terms have a size.
void require_indices_within(const term& index, const term& source);

/// Each partition of the result has all the items.
std::shared_ptr<const vector_storage> replicate(const term& items);

struct stencil_weights {
    stencil_weights(const queue_list& queues, std::size_t item_bytes, const void* values, std::size_t count,
                    std::size_t center);

    window around;
    vector_storage copies; ///< each partition holds them all
};

/// Without a function it is a weighted sum, whose window is data.
expr stencil_structure(const type_ref& type, const function_ref& function = {}, window around = {});

/// A source that is not a vector of `type` is first stored in one.
void add_stencil_operands(const type_ref& type, term source, window around, const vector_storage* weights,
                          std::vector<operand>& into);

} // namespace vex::detail
