// OpenCL's vector types, such as cl_float4, on the host. Their components are called lanes.
#pragma once

// Khronos' own default, stated here because its header prints a notice otherwise.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl_platform.h>

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <type_traits>

/// Calls `macro(name, host type)` for each type that a lane may have.
#define VEXIL_DETAIL_EACH_LANE_TYPE(macro)                                                                 \
    macro(char, signed char) macro(uchar, unsigned char) macro(short, short) macro(ushort, unsigned short) \
        macro(int, int) macro(uint, unsigned) macro(long, std::int64_t) macro(ulong, std::uint64_t)        \
            macro(float, float) macro(double, double)

namespace vex {

namespace detail {

template <class T>
struct lanes_of {
    using type = T;
    static constexpr unsigned count = 1;
};

template <class Lane, unsigned Count>
struct vector_with {};

template <class Lane>
struct vector_with<Lane, 1> : std::type_identity<Lane> {};

template <class Lane>
struct vector_with<Lane, 3> : vector_with<Lane, 4> {};

// Other names for lanes of the same size and sign.
template <unsigned Count>
    requires(Count > 1 && Count != 3)
struct vector_with<char, Count> : vector_with<signed char, Count> {};

template <unsigned Count>
    requires(Count > 1 && Count != 3)
struct vector_with<long long, Count> : vector_with<std::int64_t, Count> {};

template <unsigned Count>
    requires(Count > 1 && Count != 3)
struct vector_with<unsigned long long, Count> : vector_with<std::uint64_t, Count> {};

#define VEXIL_VECTOR(name, lane, n)          \
    template <>                              \
    struct lanes_of<cl_##name##n> {          \
        using type = lane;                   \
        static constexpr unsigned count = n; \
    };                                       \
    template <>                              \
    struct vector_with<lane, n> {            \
        using type = cl_##name##n;           \
    };
#define VEXIL_VECTORS(name, lane) \
    VEXIL_VECTOR(name, lane, 2)   \
    VEXIL_VECTOR(name, lane, 4) VEXIL_VECTOR(name, lane, 8) VEXIL_VECTOR(name, lane, 16)
VEXIL_DETAIL_EACH_LANE_TYPE(VEXIL_VECTORS)
#undef VEXIL_VECTOR
#undef VEXIL_VECTORS

template <class T>
using lane_t = typename lanes_of<T>::type;

template <class T>
inline constexpr unsigned lane_count = lanes_of<T>::count;

/// A count of 1 gives the lane itself.
template <class Lane, unsigned Count>
using with_lanes_t = typename vector_with<Lane, Count>::type;

template <class T>
concept cl_vector = (lanes_of<T>::count > 1);

/// What an operand of host arithmetic is read as. `x[i]` specialises it.
template <class T>
struct host_value {
    using type = T;
};

template <class T>
using host_value_t = typename host_value<T>::type;

/// What can stand beside a `Vector` in host arithmetic.
template <class T, class Vector>
concept lanewise_operand = std::same_as<host_value_t<T>, Vector> || std::is_arithmetic_v<host_value_t<T>>;

template <class Lane, class T>
constexpr Lane lane_at(const T& value, [[maybe_unused]] unsigned k) {
    if constexpr (cl_vector<T>)
        return static_cast<Lane>(value.s[k]);
    else
        return static_cast<Lane>(value);
}

template <class Stream, class Vector>
Stream& print_lanes(Stream& out, const char* name, const Vector& value) {
    out.width(0);
    out << '(' << name << ")(" << +value.s[0];
    for (unsigned k = 1; k < lane_count<Vector>; ++k)
        out << ',' << +value.s[k];
    return out << ')';
}

} // namespace detail

/// The type of a vector type's lanes; otherwise the type itself.
template <class T>
struct cl_scalar_of {
    using type = detail::lane_t<T>; ///< `float` for `cl_float4`
};

/// Its `type` is the vector type with `Count` lanes of `T`.
template <class T, int Count>
struct cl_vector_of : detail::vector_with<T, Count> {};

/// The number of lanes; 1 for any other type.
template <class T>
struct cl_vector_length : std::integral_constant<unsigned, detail::lane_count<T>> {};

/// True for plain numbers.
template <class T>
struct is_cl_scalar : std::is_arithmetic<T> {};

/// True for vector types.
template <class T>
struct is_cl_vector : std::bool_constant<detail::cl_vector<T>> {};

/// Converts lane by lane. A number goes into every lane.
template <class To, class From>
    requires(detail::lane_count<From> == detail::lane_count<To> || detail::lane_count<From> == 1)
To cl_convert(const From& value) {
    if constexpr (detail::cl_vector<To>) {
        To result{};
        for (unsigned k = 0; k < detail::lane_count<To>; ++k)
            result.s[k] = detail::lane_at<detail::lane_t<To>>(value, k);
        return result;
    } else {
        return static_cast<To>(value);
    }
}

} // namespace vex

// These are global, as the types are, so that argument-dependent lookup finds them.
#define VEXIL_LANEWISE_OPERATOR(op)                                                                      \
    template <vex::detail::cl_vector Vector, vex::detail::lanewise_operand<Vector> Right>                \
    Vector& operator op##=(Vector & left, const Right & right) {                                         \
        using lane = vex::detail::lane_t<Vector>;                                                        \
        const Vector other = vex::cl_convert<Vector, vex::detail::host_value_t<Right>>(right);           \
        for (unsigned k = 0; k < vex::detail::lane_count<Vector>; ++k)                                   \
            left.s[k] = static_cast<lane>(left.s[k] op other.s[k]);                                      \
        return left;                                                                                     \
    }                                                                                                    \
    template <class Left, class Right, vex::detail::cl_vector Vector = vex::detail::host_value_t<Left>>  \
        requires vex::detail::lanewise_operand<Right, Vector>                                            \
    Vector operator op(const Left& left, const Right& right) {                                           \
        Vector result = left;                                                                            \
        return result op## = right;                                                                      \
    }                                                                                                    \
    template <class Left, class Right, vex::detail::cl_vector Vector = vex::detail::host_value_t<Right>> \
        requires std::is_arithmetic_v<vex::detail::host_value_t<Left>>                                   \
    Vector operator op(const Left& left, const Right& right) {                                           \
        return vex::cl_convert<Vector, vex::detail::host_value_t<Left>>(left) op right;                  \
    }

VEXIL_LANEWISE_OPERATOR(+)
VEXIL_LANEWISE_OPERATOR(-)
VEXIL_LANEWISE_OPERATOR(*)
VEXIL_LANEWISE_OPERATOR(/)
#undef VEXIL_LANEWISE_OPERATOR

template <class Operand, vex::detail::cl_vector Vector = vex::detail::host_value_t<Operand>>
Vector operator-(const Operand& value) {
    Vector result = value;
    for (auto& lane : result.s)
        lane = static_cast<vex::detail::lane_t<Vector>>(-lane);
    return result;
}

// Prints `(float2)(1,2)`, which is also a literal in device code. The type is spelled out, so that an item of
// a vex::vector converts to it.
#define VEXIL_PRINT(type)                                                               \
    template <class Traits>                                                             \
    std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, \
                                                 const cl_##type& value) {              \
        return vex::detail::print_lanes(out, #type, value);                             \
    }
#define VEXIL_PRINTS(name, lane) \
    VEXIL_PRINT(name##2) VEXIL_PRINT(name##4) VEXIL_PRINT(name##8) VEXIL_PRINT(name##16)
VEXIL_DETAIL_EACH_LANE_TYPE(VEXIL_PRINTS)
#undef VEXIL_PRINT
#undef VEXIL_PRINTS
