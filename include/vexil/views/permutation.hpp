// Items that are reached by index.
#pragma once

#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/expression.hpp>

#include <concepts>
#include <type_traits>

#if defined(VEXCL_CHECK_SIZES) && VEXCL_CHECK_SIZES > 1
#define VEXIL_DETAIL_CHECKS_AT_ONCE true
#else
#define VEXIL_DETAIL_CHECKS_AT_ONCE false
#endif

namespace vex {

namespace detail {

template <bool IsLvalue>
struct permuting {
    static constexpr bool is_lvalue = IsLvalue;

    static expr describe(const type_ref& type, const std::vector<expr>& children) {
        return permutation_structure(type, children[0], children[1]);
    }

    static void note(const collector& into, std::size_t first, const expr_node& whole, const expr&,
                     const expr&) {
        note_permuted(into, first, whole);
    }
};

template <class Index, bool ChecksAtOnce>
struct permuter {
    template <expression_or_scalar E>
    decltype(auto) operator()(E&& source) const {
        if constexpr (ChecksAtOnce)
            require_indices_within(lower_component(index, 0), lower_component(as_node(source), 0));
        return apply_to<value_t<E>, permuting<node_t<E&>::is_lvalue>>(index, source);
    }

    Index index;
};

} // namespace detail

/// Item i of `permutation(index)(x)` is `x[index[i]]`. It has the size of `index`, and can be assigned to if
/// `x` can, with the result that a serial loop gives where indices repeat. An index outside `x` touches
/// nothing, and the next wait on the queue throws. One device only.
template <expression_or_scalar Index, bool ChecksAtOnce = VEXIL_DETAIL_CHECKS_AT_ONCE>
    requires std::integral<detail::value_t<Index>>
auto permutation(const Index& index) {
    return detail::permuter<detail::node_t<const Index&>, ChecksAtOnce>{detail::as_node(index)};
}

/// Promises that the indices are in range and, if items are stored through them, distinct. A permutation or a
/// pointer that takes them then checks nothing.
template <expression_or_scalar Index>
    requires std::integral<detail::value_t<Index>>
decltype(auto) unchecked(const Index& indices) {
    return detail::apply_to<detail::value_t<Index>, detail::operation<detail::node_kind::unchecked>>(indices);
}

} // namespace vex

#undef VEXIL_DETAIL_CHECKS_AT_ONCE

namespace vex {

template <class Item>
class subrange;

namespace detail {

template <class T>
struct pointer : leaf<node_kind::pointer, std::remove_const_t<T>, T*> {
    void collect(const collector& into) const { into.add_pointer(type_of<std::remove_const_t<T>>(), items); }

    template <expression_or_scalar Index>
        requires std::integral<value_t<Index>>
    decltype(auto) operator[](const Index& index) const {
        return dereference<node_kind::subscript, "", T*>(*this, index);
    }

    vector_storage items;
};

} // namespace detail

/// The address of the vector's first item, for `p[i]`, `*(p + i)` or a function's `T*` parameter. The first
/// two check the index, as a permutation does. One device only.
template <class T>
const detail::pointer<T> raw_pointer(const vector<T>& items) {
    return {{}, items.storage()};
}

template <class Item>
const detail::pointer<Item> raw_pointer(const subrange<Item>& items) {
    return {{}, items.storage()};
}

/// The same for reading only. It is also what a function's `constant_ptr<T>` parameter takes; the vector must
/// then fit the device's constant memory.
template <detail::is_vector Vector>
const detail::pointer<const typename Vector::value_type> constant_pointer(const Vector& items) {
    return {{}, items.storage()};
}

/// The vector, for reading only. It stays in global memory, so it may have any size.
template <detail::is_vector Vector>
const detail::node_t<const Vector&> constant(const Vector& items) {
    return detail::as_node(items);
}

} // namespace vex
