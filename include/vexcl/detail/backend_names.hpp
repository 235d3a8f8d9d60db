// VexCL also has the names of `backend` in a namespace of the backend's own, as `backend::opencl::kernel`.
// Here `opencl` and `cuda` are functions, which a struct may share a name with, though a namespace may not.
#pragma once

#include <vexil/backend.hpp>
#include <vexil/context.hpp>

#include <utility>

namespace vex {

namespace detail {

#define VEXIL_FORWARD(name)                                          \
    template <class... Arguments>                                    \
    static decltype(auto) name(Arguments&&... arguments) {           \
        return backend::name(std::forward<Arguments>(arguments)...); \
    }

struct backend_names {
    using command_queue = backend::command_queue;
    using command_queue_properties = backend::command_queue_properties;
    using compare_contexts = backend::compare_contexts;
    using compare_queues = backend::compare_queues;
    using context = backend::context;
    using context_id = backend::context_id;
    using device = backend::device;
    using device_id = backend::device_id;
    using error = backend::error;
    using event = backend::event;
    using kernel = backend::kernel;
    using mem_flags = backend::mem_flags;
    using ndrange = backend::ndrange;
    using program = backend::program;
    using source_generator = backend::source_generator;
    using wait_list = backend::wait_list;

    template <class T>
    using device_vector = backend::device_vector<T>;

    static constexpr mem_flags MEM_READ_ONLY = backend::MEM_READ_ONLY;
    static constexpr mem_flags MEM_READ_WRITE = backend::MEM_READ_WRITE;
    static constexpr mem_flags MEM_WRITE_ONLY = backend::MEM_WRITE_ONLY;

    VEXIL_FORWARD(build_sources)
    VEXIL_FORWARD(device_list)
    VEXIL_FORWARD(duplicate_queue)
    VEXIL_FORWARD(enqueue_barrier)
    VEXIL_FORWARD(enqueue_marker)
    VEXIL_FORWARD(get_context)
    VEXIL_FORWARD(get_context_id)
    VEXIL_FORWARD(get_device)
    VEXIL_FORWARD(get_device_id)
    VEXIL_FORWARD(is_cpu)
    VEXIL_FORWARD(queue_list)
    VEXIL_FORWARD(select_context)
    VEXIL_FORWARD(standard_kernel_header)
    VEXIL_FORWARD(wait_for_events)
    VEXIL_FORWARD(wait_list_append)
};

#undef VEXIL_FORWARD

} // namespace detail

namespace backend {

struct opencl : detail::backend_names {};
struct cuda : detail::backend_names {};
struct jit : detail::backend_names {};

} // namespace backend
} // namespace vex
