// Sub-buffers, which are OpenCL 1.2's only way to point into a buffer.
#include "base/text.hpp"
#include "drivers/opencl/objects.hpp"

#include <vexil/error.hpp>

#include <climits>

namespace vex::detail::opencl {

owned_buffer make_sub_buffer(cl_mem whole, std::size_t offset, std::size_t bytes) {
    cl_device_id device = devices_of(query<cl_context>(clGetMemObjectInfo, whole, CL_MEM_CONTEXT)).front();
    const std::size_t alignment =
        query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / CHAR_BIT;
    if (offset % alignment != 0)
        throw error(formatted("a sub-range begins at byte {} of its buffer, and OpenCL on {} can name only "
                              "those that begin at a multiple of {}; pass the whole vector and an offset",
                              offset, query<std::string>(clGetDeviceInfo, device, CL_DEVICE_NAME),
                              alignment));

    const cl_buffer_region region{offset, bytes};
    return owned_buffer(
        create("clCreateSubBuffer", clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region));
}

native_handle memory::window(std::size_t offset, std::size_t bytes) const {
    const std::scoped_lock lock(mutex_);
    owned_buffer& kept = windows_[{offset, bytes}];
    if (!kept) kept = make_sub_buffer(buffer_.get(), offset, bytes);
    return to_handle(kept.get());
}

} // namespace vex::detail::opencl
