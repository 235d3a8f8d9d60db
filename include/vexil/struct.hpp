// VEX_STRUCT: makes a C++ struct known to the device.
#pragma once

#include <vexil/detail/preprocessor.hpp>
#include <vexil/types.hpp>

#include <array>
#include <cstddef>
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

template <class T>
type_ref describe_struct(const char* name, std::vector<field_info> fields) {
    static_assert(std::is_trivially_copyable_v<T> && std::is_standard_layout_v<T>,
                  "VEX_STRUCT needs a trivially copyable struct with a standard layout");
    return make_record_type(name, sizeof(T), alignof(T), std::move(fields));
}

} // namespace vex::detail

#define VEXIL_DETAIL_FIELD(r, type, member)                         \
    ::vex::detail::field_description<decltype(type::member)>::make( \
        BOOST_PP_STRINGIZE(member), offsetof(type, member)),

#define VEXIL_DETAIL_FIELDS(type, ...) \
    {BOOST_PP_SEQ_FOR_EACH(VEXIL_DETAIL_FIELD, type, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))}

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
        return ::vex::detail::describe_struct<type>(#type, VEXIL_DETAIL_FIELDS(type, __VA_ARGS__));          \
    }                                                                                                        \
    static_assert(true)
