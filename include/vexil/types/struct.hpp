// VEX_STRUCT: makes a C++ struct known to the device.
#pragma once

#include <vexil/detail/preprocessor.hpp>
#include <vexil/types.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace vex::detail {

template <class T>
struct field_description {
    static field_info make(const char* name, std::size_t offset) { return {name, type_of<T>(), offset, {}}; }
};

template <class T, std::size_t N>
struct field_description<T[N]> {
    static field_info make(const char* name, std::size_t offset) {
        field_info field = field_description<T>::make(name, offset);
        field.extents.insert(field.extents.begin(), N);
        return field;
    }
};

template <class T, std::size_t N>
struct field_description<std::array<T, N>> : field_description<T[N]> {};

/// Initialises one member, or one item of an array. It refuses a struct or a union that is not among the
/// `Listed`, since that may hold more.
template <std::size_t Position, class... Listed>
struct any_member {
    template <class T>
    operator T() const;

private: // with a deleted one, clang would go on to the members of T
    template <class T>
        requires(!std::is_scalar_v<T> && !(std::is_same_v<T, std::remove_all_extents_t<Listed>> || ...))
    operator T() const;
};

/// Only an aggregate can tell: it takes just as many initialisers as the members with these types need.
template <class T, class... Listed, std::size_t... Position>
constexpr members_listed probe_members(std::index_sequence<Position...>) {
    if constexpr (std::is_aggregate_v<T>)
        if (
            requires { T{any_member<Position, Listed...>{}...}; } &&
            !requires { T{any_member<Position, Listed...>{}..., {}}; })
            return members_listed::all;
    return members_listed::perhaps_not_all;
}

template <class T, class... Listed>
type_ref describe_struct(const char* name, std::vector<field_info> fields) {
    static_assert(std::is_trivially_copyable_v<T> && std::is_standard_layout_v<T>,
                  "VEX_STRUCT needs a trivially copyable struct with a standard layout");
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it counts the items of an array, and 1 for another member
    constexpr std::size_t initialisers = ((sizeof(Listed) / sizeof(std::remove_all_extents_t<Listed>)) + ...);
    constexpr std::size_t most_probed = 256;
    constexpr bool has_gaps = sizeof(T) > (sizeof(Listed) + ...);
    members_listed listed = has_gaps ? members_listed::perhaps_not_all : members_listed::all;
    if constexpr (has_gaps && initialisers <= most_probed)
        listed = probe_members<T, Listed...>(std::make_index_sequence<initialisers>());
    return make_record_type(name, sizeof(T), alignof(T), std::move(fields), listed);
}

} // namespace vex::detail

#define VEXIL_DETAIL_FIELD(r, type, member)                         \
    ::vex::detail::field_description<decltype(type::member)>::make( \
        BOOST_PP_STRINGIZE(member), offsetof(type, member)),

#define VEXIL_DETAIL_FIELDS(type, ...) \
    {BOOST_PP_SEQ_FOR_EACH(VEXIL_DETAIL_FIELD, type, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))}

#define VEXIL_DETAIL_MEMBER_TYPE(r, type, member) , decltype(type::member)

#define VEXIL_DETAIL_MEMBER_TYPES(type, ...) \
    BOOST_PP_SEQ_FOR_EACH(VEXIL_DETAIL_MEMBER_TYPE, type, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))

#define VEXIL_DETAIL_TWIN(r, type, member) typename VexilKind::template of<decltype(type::member)> member;

#define VEXIL_DETAIL_PLACED(r, type, i, member) \
    BOOST_PP_COMMA_IF(i)::vex::detail::place_member(vexil_twin.member, offsetof(type, member))

// A struct whose members have the same names and other types, as a symbolic value needs; and a way to list
// those.
#define VEXIL_DETAIL_TWINS(type, members)                                                                    \
    template <class VexilKind>                                                                               \
    auto vexil_members(::vex::detail::struct_tag<type>, VexilKind) {                                         \
        using vexil_struct = type;                                                                           \
        struct vexil_twin {                                                                                  \
            BOOST_PP_SEQ_FOR_EACH(VEXIL_DETAIL_TWIN, vexil_struct, members)                                  \
        };                                                                                                   \
        return vexil_twin();                                                                                 \
    }                                                                                                        \
    void vexil_visit_members(::vex::detail::struct_tag<type>, auto& vexil_twin, const auto& vexil_visitor) { \
        vexil_visitor(BOOST_PP_SEQ_FOR_EACH_I(VEXIL_DETAIL_PLACED, type, members));                          \
    }

// As VEX_STRUCT, for a struct that holds device addresses.
#define VEXIL_DETAIL_VIEW(type, ...)                                                                       \
    inline ::vex::detail::type_ref vexil_describe_struct(::vex::detail::struct_tag<type>) {                \
        return ::vex::detail::make_view_type(#type, sizeof(type), VEXIL_DETAIL_FIELDS(type, __VA_ARGS__)); \
    }                                                                                                      \
    static_assert(true)

/// `VEX_STRUCT(point, x, y);` goes after the struct, in its namespace or the global one. Members may be
/// numbers, enums, other such structs, and arrays of these. Members left out are copied but have no name.
#define VEX_STRUCT(type, ...)                                                                                \
    [[maybe_unused]] inline ::vex::detail::type_ref vexil_describe_struct(::vex::detail::struct_tag<type>) { \
        return ::vex::detail::describe_struct<type VEXIL_DETAIL_MEMBER_TYPES(type, __VA_ARGS__)>(            \
            #type, VEXIL_DETAIL_FIELDS(type, __VA_ARGS__));                                                  \
    }                                                                                                        \
    VEXIL_DETAIL_TWINS(type, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))                                          \
    static_assert(true)

namespace vex {

/// A string of any bytes. On the host, a key or a value of this type is a std::string.
struct bytes {
    const std::uint8_t* data; ///< the first byte, on the device
    std::uint64_t size;       ///< the number of bytes
};
VEXIL_DETAIL_VIEW(bytes, data, size);

} // namespace vex
