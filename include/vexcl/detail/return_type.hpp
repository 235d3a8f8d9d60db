// The type that VexCL gives an expression. It can differ from the one in which the device computes it.
#pragma once

#include <vexil/detail/operator_rules.hpp>

namespace vex::detail {

template <class Node>
struct nominal_value : std::type_identity<typename Node::value_type> {};

template <class... Nodes>
using common_nominal_t = common_number_t<typename nominal_value<Nodes>::type...>;

template <class Value, class Operation, class... Children>
    requires gives_truth<Operation::text>
struct nominal_value<node<Value, Operation, Children...>>
    : std::type_identity<widened_t<std::int64_t, Value>> {};

template <class Value, class Operation, class... Children>
    requires(Operation::kind == node_kind::infix || Operation::kind == node_kind::prefix) &&
            (!gives_truth<Operation::text>) && numeric<Value> &&
            (numeric<typename Children::value_type> && ...)
struct nominal_value<node<Value, Operation, Children...>>
    : std::type_identity<common_nominal_t<Children...>> {};

template <numeric Value, class Condition, class... Branches>
    requires(numeric<typename Branches::value_type> && ...)
struct nominal_value<node<Value, operation<node_kind::select>, Condition, Branches...>>
    : std::type_identity<common_nominal_t<Branches...>> {};

/// Comparisons and logic give cl_long; other operators, the common type of their operands.
template <class E>
struct return_type : nominal_value<node_t<const E&>> {};

} // namespace vex::detail
