// For programs that also call OpenCL themselves. It brings in the cl:: classes, which convert to and from
// ours, and adopts objects of the C API. An adopted object is retained, so the caller may release its own
// reference at any time.
#pragma once

// These have no effect if the client has included the bindings already.
#ifndef CL_HPP_
#ifndef CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_ENABLE_EXCEPTIONS
#endif
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#endif
#ifndef CL_HPP_TARGET_OPENCL_VERSION
#if CL_HPP_MINIMUM_OPENCL_VERSION > 120
#define CL_HPP_TARGET_OPENCL_VERSION CL_HPP_MINIMUM_OPENCL_VERSION
#else
#define CL_HPP_TARGET_OPENCL_VERSION 120
#endif
#endif
#include <CL/opencl.hpp>
#endif

#include <vexil/backend.hpp>
#include <vexil/vector.hpp>

#include <concepts>
#include <cstddef>
#include <ostream>

namespace cl {

class Error;

/// A template, so that a client's own takes precedence.
template <std::derived_from<Error> Failure>
std::ostream& operator<<(std::ostream& out, const Failure& failure) {
    return out << failure.what() << " (" << failure.err() << ")";
}

} // namespace cl

namespace vex {

namespace detail {

#define VEXIL_CL_CLASS(wrapper)                            \
    template <>                                            \
    struct class_from_vexil_opencl_hpp<wrapper::cl_type> { \
        using type = wrapper;                              \
    }
VEXIL_CL_CLASS(cl::Device);
VEXIL_CL_CLASS(cl::Context);
VEXIL_CL_CLASS(cl::CommandQueue);
VEXIL_CL_CLASS(cl::Event);
VEXIL_CL_CLASS(cl::Program);
VEXIL_CL_CLASS(cl::Kernel);
VEXIL_CL_CLASS(cl::Buffer);
#undef VEXIL_CL_CLASS

template <>
inline constexpr bool is_cl_local_space<cl::LocalSpaceArg> = true;

struct classes_from_vexil_opencl_hpp {
    using buffer = cl::Buffer;
    using event = cl::Event;
    using kernel = cl::Kernel;
    using queue = cl::CommandQueue;
    using range = cl::NDRange;
};

} // namespace detail

/// Our handle of the caller's device.
inline backend::device adopt(cl_device_id device) {
    return backend::device::adopt(backend::opencl(), detail::to_handle(device));
}

/// A context of several devices stands for its first; `command_queue(context, device)` reaches the others.
inline backend::context adopt(cl_context context) {
    return backend::context::adopt(backend::opencl(), detail::to_handle(context));
}

/// The queue must be in order.
inline backend::command_queue adopt(cl_command_queue queue) {
    return backend::command_queue::adopt(backend::opencl(), detail::to_handle(queue));
}

inline backend::event adopt(cl_event event) {
    return backend::event::adopt(backend::opencl(), detail::to_handle(event));
}

/// A vector of the first `size` items in a buffer of the queue's context; by default, of all of them.
template <class T>
vector<T> adopt(const backend::command_queue& queue, cl_mem buffer,
                std::size_t size = detail::buffer::all_items) {
    return detail::adopt_vector<T>(backend::opencl(), queue, buffer, size);
}

} // namespace vex
