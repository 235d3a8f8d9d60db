// Look-ups in a vector that is on several devices.
#pragma once

#include <vexil/detail/view_primitives.hpp>
#include <vexil/expression.hpp>

#include <concepts>
#include <memory>

namespace vex {

namespace detail {

template <class T>
struct replica : node_base {
    using value_type = const T*;
    static constexpr std::size_t operand_count = 1;

    static const expr& structure() {
        static const immortal<expr> description{
            make_leaf(node_kind::pointer, type_of<T>(), slot_role::table)};
        return *description;
    }

    void collect(const collector& into) const { into.add({.vector = copies.get(), .owner = copies}); }

    template <expression_or_scalar Index>
        requires std::integral<value_t<Index>>
    decltype(auto) operator[](const Index& index) const {
        return dereference<node_kind::subscript, "", const T*>(*this, index);
    }

    std::shared_ptr<const vector_storage> copies;
};

} // namespace detail

/// Evaluates the items now, and gives each device a copy of all of them. The result is the address of that
/// copy, for `p[i]` or a function's `const T*` parameter. Bounds are the caller's affair.
template <expression E>
const detail::replica<detail::value_t<E>> replicate(const E& items) {
    return {{}, detail::replicate(detail::lower(detail::as_node(items)))};
}

} // namespace vex
