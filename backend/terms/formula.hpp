// Terms that compute on other terms, for primitives that fuse a step of their own into an engine.
#pragma once

#include "terms/operand.hpp"

#include <vexil/types.hpp>

#include <string>
#include <vector>

namespace vex::detail {

struct named_term {
    std::string name;
    term value;
};

/// Item i is what the function returns for item i of each argument.
term apply_function(const callable& called, std::vector<term> arguments);

/// The same, for a function with this body, whose parameters are the arguments' names.
term formula(const type_ref& result, std::string body, const std::vector<named_term>& arguments);

/// Whether the left key may stand before the right one: that is, the right one does not come before it.
callable weak_order(const callable& order);

term converted(const type_ref& type, term source);

/// Kernels neither take nor store `bool`, so columns of that type become `int`.
term storable(const term& source);

/// `size` numbers from `first`.
term indices(std::size_t size, std::uint64_t first = 0);

/// Every item is a copy of the value.
template <class T>
term scalar_of(const T& value) {
    return scalar_term(type_of<T>(), &value);
}

} // namespace vex::detail
