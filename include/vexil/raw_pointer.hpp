#pragma once

#include <vexil/expression.hpp>

namespace vex {

namespace detail {

template <class T>
struct pointer : leaf<node_kind::pointer, T, T*> {
    void collect(const collector& into) const { into.add({.vector = target}); }

    template <expression_or_scalar Index>
        requires std::integral<value_t<Index>>
    decltype(auto) operator[](const Index& index) const {
        return dereference<node_kind::subscript, "", T*>(*this, index);
    }

    const vector_storage* target;
};

} // namespace detail

/// The address of the vector's first item, for `p[i]`, `*(p + i)` or a function's `T*` parameter. Bounds and
/// aliasing are the caller's affair. One device only.
template <class T>
const detail::pointer<T> raw_pointer(const vector<T>& items) {
    return {{}, &items.storage()};
}

} // namespace vex
