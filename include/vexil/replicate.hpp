// Look-ups in a vector that is on several devices.
#pragma once

#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/expression.hpp>
#include <vexil/views/permutation.hpp>

#include <concepts>

namespace vex {

namespace detail {

template <class T>
struct replica : leaf<node_kind::pointer, T, const T*> {
    void collect(const collector& into) const { add_replica(into, type_of<T>(), copies); }

    /// Returns a const item, so that a lambda cannot store to its members. Clang warns of `const auto` here.
    template <expression_or_scalar Index>
        requires std::integral<value_t<Index>>
    decltype(auto) operator[](const Index& index) const {
        const auto item = dereference<node_kind::subscript, "", const T*>(*this, index);
        return item;
    }

    vector_storage copies;
};

} // namespace detail

/// Evaluates the items now, and gives each device a copy of all of them. The result is the address of that
/// copy, for `p[i]` or a function's `const T*` parameter. The first checks the index, as a permutation does.
template <expression E>
const detail::replica<detail::value_t<E>> replicate(const E& items) {
    return {{}, detail::replicate(detail::lower(detail::as_node(items)))};
}

} // namespace vex
