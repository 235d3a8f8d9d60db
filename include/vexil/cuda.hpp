// For programs that also call CUDA themselves. A cudaStream_t is a CUstream, and a cudaEvent_t a CUevent.
// What is adopted stays the caller's, who must keep it until the work that uses it is done.
#pragma once

#include <vexil/backend.hpp>
#include <vexil/vector.hpp>

#include <cuda.h>

#include <cstddef>

namespace vex {

/// Our handle of the caller's context.
inline backend::context adopt(CUcontext context) {
    return backend::context::adopt(backend::cuda(), detail::to_handle(context));
}

/// The null stream is that of the thread's current context.
inline backend::command_queue adopt(CUstream stream) {
    return backend::command_queue::adopt(backend::cuda(), detail::to_handle(stream));
}

/// Several of our contexts may stand for the stream's. This says which the queue joins, in place of the
/// oldest.
inline backend::command_queue adopt(const backend::context& in, CUstream stream) {
    return backend::command_queue::adopt(backend::cuda(), detail::to_handle(stream), in);
}

/// An event does not tell its context, so it is taken to be the thread's current one.
inline backend::event adopt(CUevent event) {
    return backend::event::adopt(backend::cuda(), detail::to_handle(event));
}

/// A vector of `size` items in device or managed memory.
template <class T>
vector<T> adopt(const backend::command_queue& queue, CUdeviceptr address, std::size_t size) {
    return detail::adopt_vector<T>(backend::cuda(), queue, address, size);
}

} // namespace vex
