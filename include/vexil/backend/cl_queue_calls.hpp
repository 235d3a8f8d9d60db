// The members of cl::CommandQueue with which programs run kernels and move buffers of their own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vex::detail {

/// Names the cl:: classes. Include <vexil/opencl.hpp> to define it.
struct classes_from_vexil_opencl_hpp;

/// Each call is that of cl::CommandQueue, and needs `<vexil/opencl.hpp>`.
/// @exposed
template <class Self>
class cl_queue_calls {
public:
    /// Launches a cl::Kernel.
    template <class Cl = classes_from_vexil_opencl_hpp>
    std::int32_t enqueueNDRangeKernel(const typename Cl::kernel& kernel, const typename Cl::range& offset,
                                      const typename Cl::range& global, const typename Cl::range& local = {},
                                      const std::vector<typename Cl::event>* after = nullptr,
                                      typename Cl::event* done = nullptr) const {
        return queue<Cl>().enqueueNDRangeKernel(kernel, offset, global, local, after, done);
    }

    /// Copies bytes to the host.
    template <class Cl = classes_from_vexil_opencl_hpp>
    std::int32_t enqueueReadBuffer(const typename Cl::buffer& source, std::uint32_t blocking,
                                   std::size_t offset, std::size_t bytes, void* host,
                                   const std::vector<typename Cl::event>* after = nullptr,
                                   typename Cl::event* done = nullptr) const {
        return queue<Cl>().enqueueReadBuffer(source, blocking, offset, bytes, host, after, done);
    }

    /// Copies bytes from the host.
    template <class Cl = classes_from_vexil_opencl_hpp>
    std::int32_t enqueueWriteBuffer(const typename Cl::buffer& target, std::uint32_t blocking,
                                    std::size_t offset, std::size_t bytes, const void* host,
                                    const std::vector<typename Cl::event>* after = nullptr,
                                    typename Cl::event* done = nullptr) const {
        return queue<Cl>().enqueueWriteBuffer(target, blocking, offset, bytes, host, after, done);
    }

    /// Copies bytes between buffers.
    template <class Cl = classes_from_vexil_opencl_hpp>
    std::int32_t enqueueCopyBuffer(const typename Cl::buffer& source, const typename Cl::buffer& target,
                                   std::size_t source_offset, std::size_t target_offset, std::size_t bytes,
                                   const std::vector<typename Cl::event>* after = nullptr,
                                   typename Cl::event* done = nullptr) const {
        return queue<Cl>().enqueueCopyBuffer(source, target, source_offset, target_offset, bytes, after,
                                             done);
    }

private:
    friend Self;
    cl_queue_calls() = default;

    template <class Cl>
    typename Cl::queue queue() const {
        return static_cast<const Self&>(*this);
    }
};

} // namespace vex::detail
