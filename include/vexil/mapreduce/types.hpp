// The types that only the functions of a job see.
#pragma once

#include <vexil/error.hpp>
#include <vexil/types/struct.hpp>

#include <concepts>
#include <cstdint>
#include <string>

namespace vex {

/// Where a map's input came from.
struct record_place {
    std::uint64_t position; ///< the offset of a piece in its text, or the index of a record in its set
    std::uint32_t file;     ///< the index of the text among the files
};
VEX_STRUCT(record_place, position, file);

/// A map or a reduce has called `reject(place)`.
class rejected_input : public error {
public:
    rejected_input(const std::string& message, record_place where) : error(message), place(where) {}
    record_place place; ///< what `reject` was given
};

/// The values of one key, in the order of their emission. `value_at(values, i)` reads one.
template <class Value>
struct value_group {
    std::uint64_t size; ///< the number of values
};

namespace detail {

/// A key or a value.
template <class T>
concept record_part = device_value<T> && !std::same_as<T, bool>;

template <class T>
concept fixed_size = record_part<T> && !std::same_as<T, bytes>;

template <class T>
using host_t = std::conditional_t<fixed_size<T>, T, std::string>;

namespace mapreduce {

type_ref make_group_type(const type_ref& value);

} // namespace mapreduce

template <class Value>
struct type_description<value_group<Value>> {
    static type_ref make() { return mapreduce::make_group_type(type_of<Value>()); }
};

} // namespace detail
} // namespace vex
