// Atomic functions, under OpenCL's names and CUDA's on every backend. Each takes an address, such as
// `&permutation(i)(y)`, and gives the value that was there. Like any expression it does nothing until it is
// assigned or passed to `eval`. With a limit, atomicInc and atomicDec count round from 0 to it, as CUDA's do.
#pragma once

#include <vexil/detail/builtin_signatures.hpp>

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

namespace vex {

namespace detail {

template <fixed_text Name>
struct atomic_operation {
    static constexpr bool is_lvalue = false;

    /// OpenCL C has those on integers, and kernels/dialect/atomic_loops.cl has the others.
    static expr describe(const type_ref& type, std::vector<expr> arguments) {
        const std::string name = Name.characters;
        const bool wraps = is_among<Name, "inc", "dec"> && arguments.size() == 2;
        std::string function = (type->size == 8 ? "atom_" : "atomic_") + name;
        if (wraps || type->kind == type_kind::real) function = "vex_atomic_" + name + "_" + type->name;
        return make_node(node_kind::builtin, type, std::move(function), std::move(arguments));
    }
};

template <class T>
concept atomic_number = device_number<T> && sizeof(T) >= 4 && !std::is_const_v<T>;

template <class T>
concept atomic_integer = atomic_number<T> && std::integral<T>;

template <class T>
concept atomic_counter = std::same_as<T, unsigned>;

template <class Address>
using pointee_t = std::remove_pointer_t<value_t<Address>>;

template <class Address, class... Values>
concept atomic_arguments =
    expression<Address> && std::is_pointer_v<value_t<Address>> && (device_number<value_t<Values>> && ...);

template <fixed_text Name, class Address, class... Values>
decltype(auto) call_atomic(const Address& address, const Values&... values) {
    using type = pointee_t<Address>;
    if constexpr (std::floating_point<type> && is_among<Name, "sub">)
        return detail::call_atomic<"add">(address,
                                          detail::apply_operator<"-">(detail::converted_to<type>(values))...);
    else
        return detail::apply_to<type, atomic_operation<Name>>(address, detail::converted_to<type>(values)...);
}

} // namespace detail

#define VEXIL_ATOMIC(name, function, count, accepts)                                             \
    /** Updates the item at the address in one step, and gives the value that was there. */      \
    template <class Address, class... Values>                                                    \
        requires(sizeof...(Values) == (count) && detail::atomic_arguments<Address, Values...> && \
                 detail::accepts<detail::pointee_t<Address>>)                                    \
    [[nodiscard]] decltype(auto) function(const Address& address, const Values&... values) {     \
        return detail::call_atomic<name>(address, values...);                                    \
    }
#define VEXIL_ATOMICS(name, opencl_name, cuda_name, count, accepts) \
    VEXIL_ATOMIC(name, opencl_name, count, accepts) VEXIL_ATOMIC(name, cuda_name, count, accepts)

VEXIL_ATOMICS("add", atomic_add, atomicAdd, 1, atomic_number)
VEXIL_ATOMICS("sub", atomic_sub, atomicSub, 1, atomic_number)
VEXIL_ATOMICS("min", atomic_min, atomicMin, 1, atomic_number)
VEXIL_ATOMICS("max", atomic_max, atomicMax, 1, atomic_number)
VEXIL_ATOMICS("xchg", atomic_xchg, atomicExch, 1, atomic_number)
VEXIL_ATOMICS("cmpxchg", atomic_cmpxchg, atomicCAS, 2, atomic_integer)
VEXIL_ATOMICS("inc", atomic_inc, atomicInc, 0, atomic_integer)
VEXIL_ATOMICS("dec", atomic_dec, atomicDec, 0, atomic_integer)
VEXIL_ATOMICS("and", atomic_and, atomicAnd, 1, atomic_integer)
VEXIL_ATOMICS("or", atomic_or, atomicOr, 1, atomic_integer)
VEXIL_ATOMICS("xor", atomic_xor, atomicXor, 1, atomic_integer)

// With a limit.
VEXIL_ATOMIC("inc", atomicInc, 1, atomic_counter)
VEXIL_ATOMIC("dec", atomicDec, 1, atomic_counter)

#undef VEXIL_ATOMIC
#undef VEXIL_ATOMICS

} // namespace vex
