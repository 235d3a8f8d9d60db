#pragma once

#include <vexil/expression.hpp>

#include <memory>
#include <type_traits>

namespace vex {

template <class Item>
class subrange;

namespace detail {

template <class T>
struct pointer : leaf<node_kind::pointer, std::remove_const_t<T>, T*> {
    void collect(const collector& into) const { into.add({.vector = target, .owner = owner}); }

    template <expression_or_scalar Index>
        requires std::integral<value_t<Index>>
    decltype(auto) operator[](const Index& index) const {
        return dereference<node_kind::subscript, "", T*>(*this, index);
    }

    const vector_storage* target;
    std::shared_ptr<const void> owner; ///< of a sub-range, which may have been a temporary
};

template <class T, class Vector>
pointer<T> point_to(const Vector& items) {
    const term lowered = detail::lower(as_node(items));
    return {{}, lowered.operands.front().vector, lowered.operands.front().owner};
}

} // namespace detail

/// The address of the vector's first item, for `p[i]`, `*(p + i)` or a function's `T*` parameter. Bounds and
/// aliasing are the caller's affair. One device only.
template <class T>
const detail::pointer<T> raw_pointer(const vector<T>& items) {
    return detail::point_to<T>(items);
}

template <class Item>
const detail::pointer<Item> raw_pointer(const subrange<Item>& items) {
    return detail::point_to<Item>(items);
}

/// The same for reading only. It is also what a function's `constant_ptr<T>` parameter takes; the vector must
/// then fit the device's constant memory.
template <detail::is_vector Vector>
const detail::pointer<const typename Vector::value_type> constant_pointer(const Vector& items) {
    return detail::point_to<const typename Vector::value_type>(items);
}

/// The vector, for reading only. It stays in global memory, so it may have any size.
template <detail::is_vector Vector>
const detail::node_t<const Vector&> constant(const Vector& items) {
    return detail::as_node(items);
}

} // namespace vex
