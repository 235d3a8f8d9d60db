// Our own forms of the built-ins that NVIDIA's OpenCL gets wrong. Each body serves numbers and vector types.
#pragma once

#include <vexil/detail/operator_rules.hpp>
#include <vexil/function.hpp>

#include <concepts>
#include <string>

namespace vex::detail {

template <class Name, class Signature>
struct mended_builtin {};

/// Theirs works in single precision whatever the type.
template <class Name, numeric T>
    requires is_among<Name::text, "smoothstep">
struct mended_builtin<Name, T(T, T, T)> : UserFunction<mended_builtin<Name, T(T, T, T)>, T(T, T, T)> {
    static std::string name() { return Name::text.characters; }
    static std::string body() {
        const std::string lane = type_name<lane_t<T>>();
        return "prm3 = (prm3 - prm1) / (prm2 - prm1); " +
               (cl_vector<T> ? "prm3 = clamp(prm3, (" + lane + ")0, (" + lane + ")1); return "
                             : "return prm3 <= 0 ? 0 : prm3 >= 1 ? 1 : ") +
               "prm3 * prm3 * (3 - 2 * prm3);";
    }
};

/// Theirs stores wrong signs. Below 1/2, the gamma function has the sign of sinpi.
template <class Name, numeric T, numeric Ints>
    requires is_among<Name::text, "lgamma_r">
struct mended_builtin<Name, T(T, Ints*)> : UserFunction<mended_builtin<Name, T(T, Ints*)>, T(T, Ints*)> {
    static std::string name() { return Name::text.characters; }
    static std::string body() {
        return "*prm2 = convert_" + type_name<Ints>() + "(sign(sinpi(fmin(prm1, (" + type_name<lane_t<T>>() +
               ")0.5f)))); return lgamma(prm1);";
    }
};

/// Theirs misses some overflows of signed 64-bit integers.
template <class Name, numeric T>
    requires is_among<Name::text, "mad_sat"> && std::signed_integral<lane_t<T>> && (sizeof(lane_t<T>) == 8)
struct mended_builtin<Name, T(T, T, T)> : UserFunction<mended_builtin<Name, T(T, T, T)>, T(T, T, T)> {
    static std::string name() { return Name::text.characters; }
    static std::string body() {
        const std::string type = type_name<T>();
        const std::string bits = "as_u" + type;
        return "const " + type + " low = as_" + type + "(" + bits + "(prm1) * " + bits + "(prm2) + " + bits +
               "(prm3)), " + "carry = (" + bits + "(low) < " + bits + "(prm3)) & 1, " +
               "high = mul_hi(prm1, prm2) + carry + (prm3 >> 63), fits = high == low >> 63; "
               "return select((high >> 63) ^ LONG_MAX, low, fits);";
    }
};

} // namespace vex::detail
