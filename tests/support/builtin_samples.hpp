// Every built-in function, evaluated on a device and on the host.
#pragma once

#include <vexil/backend/command_queue.hpp>
#include <vexil/types/vector_types.hpp>

#include <boost/mpl/list.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace test {

using real_types = boost::mpl::list<float, double, cl_float4, cl_double2>;
using integer_types = boost::mpl::list<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                                       std::uint32_t, std::int64_t, std::uint64_t, cl_char16, cl_long2>;

template <class T>
struct builtin_sample {
    std::string call;
    std::vector<T> on_device;
    std::vector<T> on_host;
};

/// The samples of a vector type list its lanes.
template <class T>
using builtin_samples = std::vector<builtin_sample<typename vex::cl_scalar_of<T>::type>>;

/// For the real_types.
template <class T>
builtin_samples<T> sample_real_builtins(const vex::command_queue& queue);

/// For the integer_types.
template <class T>
builtin_samples<T> sample_integer_builtins(const vex::command_queue& queue);

} // namespace test
