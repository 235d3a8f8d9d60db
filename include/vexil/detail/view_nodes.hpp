// A view is a gather whose index comes from a slice, and whose source is checked against it.
#pragma once

#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/expression.hpp>
#include <vexil/views/extents.hpp>
#include <vexil/views/permutation.hpp>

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

template <std::size_t N>
slice_data<N> row_major(const std::array<std::size_t, N>& lengths) {
    slice_data<N> block;
    for (std::size_t k = 0; k < N; ++k)
        block.axes[k].length = lengths[k];
    set_row_major_strides(block.axes);
    return block;
}

template <std::size_t N>
struct type_description<slice_data<N>> {
    static type_ref make() { return slice_type(N); }
};

template <std::size_t N>
struct slice_index : node_base {
    using value_type = std::size_t;

    static const expr& structure() {
        static const immortal<expr> description{slice_index_structure(N)};
        return *description;
    }

    void collect(const collector& into) const {
        add_slice_index(into, slice.ref(), type_of<slice_data<N>>(), &slice);
    }

    slice_data<N> slice;
};

/// A source of which a slice is read. It is checked each time that it is used, since vectors can be resized.
template <class Source, std::size_t N>
struct sliced : node_base {
    using value_type = typename Source::value_type;
    static constexpr std::size_t components = Source::components;

    sliced(const char* name, const Source& items, const slice_data<N>& read)
        : operation(name), source(items), slice(read) {
        const std::size_t needed = slice.ref().items_needed();
        if constexpr (vector_node<Source>)
            if (source.storage.shape().parts() > 0) require_items(operation, needed, source.storage.size());
    }

    static const expr& structure() { return Source::structure(); }

    void collect(const collector& into) const {
        const std::size_t first = into.count();
        source.collect(into);
        note_sliced(into, first, *structure(), slice.ref(), operation);
    }

    const char* operation;
    Source source;
    slice_data<N> slice;
};

template <std::size_t N, class Source>
using view = node<typename Source::value_type,
                  operation<node_kind::gather, "", Source::is_lvalue ? category::lvalue : category::rvalue>,
                  slice_index<N>, sliced<Source, N>>;

template <std::size_t N, class Source>
const view<N, Source> make_view(const char* operation, const slice_data<N>& slice, const Source& source) {
    return view<N, Source>(std::in_place, slice_index<N>{{}, slice},
                           sliced<Source, N>(operation, source, slice));
}

} // namespace vex::detail
