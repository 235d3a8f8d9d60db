// A view is a gather whose index comes from a slice, and whose source is checked against it.
#pragma once

#include <vexil/detail/view_primitives.hpp>
#include <vexil/expression.hpp>
#include <vexil/extents.hpp>
#include <vexil/permutation.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace vex::detail {

/// The device reads it as `slice_type(N)`.
template <std::size_t N>
struct slice_data {
    static_assert(N > 0, "a slice needs at least one axis");

    slice_ref ref() const { return {start, axes}; }

    std::size_t start = 0;
    std::array<axis, N> axes{};
};

/// One integer of any type, so that a braced list may mix them.
struct any_integer {
    any_integer(std::integral auto number) : value(static_cast<std::size_t>(number)) {}
    std::size_t value;
};

/// A number for each of N axes, in whichever form the caller has them.
template <std::size_t N>
struct per_axis {
    per_axis(const extent_gen<N>& shape) : values(shape.dim) {}

    template <std::integral T>
    per_axis(const std::array<T, N>& numbers) : per_axis(numbers.data()) {}

    template <std::integral T>
    per_axis(const T* numbers) {
        for (std::size_t k = 0; k < N; ++k)
            values[k] = static_cast<std::size_t>(numbers[k]);
    }

    template <std::integral T>
    per_axis(const std::initializer_list<T>& numbers)
        : per_axis((require_rank(numbers.size(), N), numbers.begin())) {}

    per_axis(std::initializer_list<any_integer> numbers) {
        require_rank(numbers.size(), N);
        for (std::size_t k = 0; k < N; ++k)
            values[k] = numbers.begin()[k].value;
    }

    std::array<std::size_t, N> values{};
};

template <std::size_t N>
slice_data<N> row_major(const std::array<std::size_t, N>& lengths) {
    slice_data<N> block;
    for (std::size_t k = 0; k < N; ++k)
        block.axes[k].length = lengths[k];
    set_row_major_strides(block.axes);
    return block;
}

template <std::size_t N>
struct slice_index : node_base {
    using value_type = std::size_t;
    static constexpr std::size_t operand_count = 2;

    static const expr& structure() {
        static const immortal<expr> description{slice_index_structure(N)};
        return *description;
    }

    void collect(const collector& into) const {
        static constexpr std::uint64_t no_offset = 0;
        into.add({.value = &no_offset, .length = slice.ref().size()});
        into.add({.value = &slice});
    }

    slice_data<N> slice;
};

/// A source that must have `needed` items each time that it is used, since vectors can be resized.
template <class Source>
struct bounded : node_base {
    using value_type = typename Source::value_type;
    static constexpr std::size_t operand_count = Source::operand_count;
    static constexpr std::size_t components = Source::components;
    static constexpr bool is_lvalue = Source::is_lvalue;

    bounded(const char* name, const Source& items, const slice_ref& slice)
        : operation(name), source(items), needed(slice.items_needed()) {
        if constexpr (vector_node<Source>)
            if (source.target->nparts() > 0) require_items(operation, needed, source.target->size());
    }

    static const expr& structure() { return Source::structure(); }

    void collect(const collector& into) const {
        const std::size_t first = into.operands.size();
        source.collect({into.operands, into.component});
        require_items(operation, needed,
                      size_of_source(operation, "it", *structure(), into.operands.data() + first));
    }

    const char* operation;
    Source source;
    std::size_t needed;
};

template <std::size_t N, class Source>
using view = node<typename Source::value_type, gather_operation<Source>, slice_index<N>, bounded<Source>>;

template <std::size_t N, class Source>
const view<N, Source> make_view(const char* operation, const slice_data<N>& slice, const Source& source) {
    return view<N, Source>(std::in_place, {{}, slice}, {operation, source, slice.ref()});
}

} // namespace vex::detail
