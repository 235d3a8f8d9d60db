// What VexCL's programs ask about the type of an expression.
#pragma once

#include <vexcl/detail/return_type.hpp>
#include <vexil/element_index.hpp>

#include <type_traits>

namespace vex {

/// True for expressions that have no multivector.
template <class E, class Enable = void>
struct is_vector_expression : std::false_type {};

template <expression E>
struct is_vector_expression<E> : std::bool_constant<detail::node_t<const E&>::components == 0> {};

/// VexCL's tag for a vector.
struct vector_terminal {};
/// The type of `element_index()`.
using elem_index = detail::position;

namespace traits {

/// True for the leaves of an expression: vectors, values and `element_index()`.
template <class T, class Enable = void>
struct is_vector_expr_terminal
    : std::bool_constant<detail::device_value<T> || detail::is_vector<T> || std::same_as<T, elem_index> ||
                         std::same_as<T, vector_terminal>> {};

/// Its `type` is that of an expression's items.
template <class T, class Enable = void>
struct value_type : std::type_identity<T> {};

template <expression E>
struct value_type<E> : detail::return_type<E> {};

} // namespace traits
} // namespace vex
