// The host types that device code can use, and their names there.
#pragma once

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/compiled/describe/type_info.hpp>
#include <vexil/float16.hpp>
#include <vexil/types/vector_types.hpp>

#include <concepts>
#include <string>
#include <type_traits>

using uint = unsigned int;   ///< as in device code
using uchar = unsigned char; ///< as in device code

/// Makes argument-dependent lookup search the global namespace for VEX_STRUCT declarations.
struct vexil_global_namespace {};

namespace vex {

template <class T>
std::string type_name();

/// Specialise with a static `get()` to name a type that the program header defines on the device.
template <class T, class Enable = void>
struct type_name_impl {
    /// @private
    using unspecialised_for = T;
    /// The type's name in device code.
    static std::string get() { return type_name<T>(); }
};

/// True for the types that a kernel takes by value. Naming a type is enough for Vexil.
template <class T>
struct is_cl_native : std::bool_constant<std::is_arithmetic_v<T> || detail::cl_vector<T>> {};

/// A pointer to global memory, for parameter lists. A plain `T*` is one too.
template <class T>
struct global_ptr {};
/// A pointer to a block's shared memory.
template <class T>
struct shared_ptr {};
/// A pointer to constant memory.
template <class T>
struct constant_ptr {};
/// A pointer to a thread's own memory.
template <class T>
struct regstr_ptr {};

namespace detail {

template <class T>
struct struct_tag : vexil_global_namespace {};

/// A member of something that has the layout of a struct, and the byte at which it begins there.
template <class Member>
struct placed_member {
    Member& member;
    std::size_t offset;
};

template <class Member>
placed_member<Member> place_member(Member& member, std::size_t offset) {
    return {member, offset};
}

template <class T>
concept device_number =
    (std::integral<T> && sizeof(T) <= 8) || std::same_as<T, float> || std::same_as<T, double>;

template <class T>
concept described_struct = requires { vexil_describe_struct(struct_tag<T>{}); };

template <class T>
concept named_by_user = !requires {
    requires std::same_as<typename type_name_impl<T>::unspecialised_for, T>;
} && requires { type_name_impl<T>::get(); };

/// A type of which the library knows only the name that the user gave it.
template <class T>
concept opaque_type = named_by_user<T> && !device_number<T> && !cl_vector<T> && !described_struct<T>;

/// `with<Part>` is the same kind of number in another precision.
template <class T>
struct complex_traits {
    using part = T;

    template <class Part>
    using with = Part;
};

/// Knows std::complex by its members, which spares every program the cost of <complex>.
template <template <class> class Complex, std::floating_point Part>
    requires requires(const Complex<Part>& z) {
        { z.real() } -> std::same_as<Part>;
        { z.imag() } -> std::same_as<Part>;
        requires device_number<Part> && sizeof z == 2 * sizeof(Part);
    }
struct complex_traits<Complex<Part>> {
    using part = Part;

    template <class Other>
    using with = Complex<Other>;
};

template <class T>
concept complex_number =
    !std::same_as<typename complex_traits<T>::part, T> && !named_by_user<T> && !described_struct<T>;

/// A number, or a vector type.
template <class T>
concept numeric = device_number<T> || cl_vector<T>;

/// A type whose values can be kernel arguments.
template <class T>
concept device_value = numeric<T> || narrow_number<T> || std::is_enum_v<T> || described_struct<T> ||
                       named_by_user<T> || complex_number<T>;

template <class T>
concept left_to_the_device = numeric<T> || std::is_enum_v<T> || opaque_type<T>;

template <class From, class To>
inline constexpr bool points_into = false;

template <class From, class T>
inline constexpr bool points_into<From*, global_ptr<T>> = std::convertible_to<From*, T*>;

template <class From, class T>
inline constexpr bool points_into<From*, constant_ptr<T>> = std::convertible_to<From*, const T*>;

/// The conversions that device code makes whether or not the host can. Only the device's compiler can judge
/// those of an opaque type.
template <class From, class To>
concept converts_on_device =
    points_into<From, To> || (cl_vector<To> && (device_number<From> || lane_count<From> == lane_count<To>)) ||
    (complex_number<To> && (device_number<computed_t<From>> || complex_number<From>)) ||
    ((opaque_type<From> || opaque_type<To>) && left_to_the_device<From> && left_to_the_device<To>);

template <class T>
const type_ref& type_of();

template <class T, address_space Space>
struct pointer_description {
    static type_ref make() {
        return make_pointer_type(type_of<std::remove_const_t<T>>(), Space,
                                 std::is_const_v<T> ? constness::read_only : constness::writable);
    }
};

template <class T>
struct type_description {
    static type_ref make() {
        if constexpr (std::is_void_v<T>) {
            return make_scalar_type(type_kind::nothing, 0);
        } else if constexpr (std::same_as<T, bool>) {
            return make_scalar_type(type_kind::boolean, 1);
        } else if constexpr (device_number<T>) {
            constexpr bool is_signed = std::is_signed_v<T> || std::same_as<T, char>;
            constexpr type_kind integer = is_signed ? type_kind::signed_integer : type_kind::unsigned_integer;
            return make_scalar_type(std::integral<T> ? integer : type_kind::real, sizeof(T));
        } else if constexpr (narrow_number<T>) {
            return make_narrow_real_type(T::exponent_bits);
        } else if constexpr (cl_vector<T>) {
            return make_vector_type(type_of<lane_t<T>>(), lane_count<T>);
        } else if constexpr (described_struct<T>) {
            return vexil_describe_struct(struct_tag<T>{});
        } else if constexpr (named_by_user<T>) {
            return make_opaque_type(type_name_impl<T>::get(), sizeof(T), alignof(T));
        } else if constexpr (complex_number<T>) {
            return make_complex_type(type_of<typename complex_traits<T>::part>());
        } else {
            static_assert(std::is_enum_v<T>,
                          "the device does not know this type: declare it with VEX_STRUCT");
            return type_of<std::underlying_type_t<T>>();
        }
    }
};

template <class T>
struct type_description<T*> : pointer_description<T, address_space::global> {};
template <class T>
struct type_description<global_ptr<T>> : pointer_description<T, address_space::global> {};
template <class T>
struct type_description<shared_ptr<T>> : pointer_description<T, address_space::shared> {};
template <class T>
struct type_description<constant_ptr<T>> : pointer_description<T, address_space::constant> {};
template <class T>
struct type_description<regstr_ptr<T>> : pointer_description<T, address_space::registers> {};

template <class T>
const type_ref& type_of() {
    static const immortal<type_ref> type{type_description<std::remove_cvref_t<T>>::make()};
    return *type;
}

} // namespace detail

/// The spelling of `T` in device code. Integers are spelled by width: `long long` is `long`.
template <class T>
std::string type_name() {
    return detail::spelling(*detail::type_of<T>());
}

} // namespace vex
