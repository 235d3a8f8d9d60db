// Shared virtual memory. A buffer that is made over it uses it in place, so kernels take it as any other.
#include "base/text.hpp"
#include "drivers/opencl/objects.hpp"

#include <vexil/error.hpp>

// These came with OpenCL 2.0. They are null if the loader is older.
extern "C" {
__attribute__((weak)) void* clSVMAlloc(cl_context, cl_bitfield flags, std::size_t bytes, cl_uint alignment);
__attribute__((weak)) void clSVMFree(cl_context, void* address);
}

namespace vex::detail::opencl {
namespace {

constexpr cl_device_info svm_capabilities = 0x1053;

struct shared_bytes {
    shared_bytes(cl_context in, std::size_t bytes)
        : context(retained(clRetainContext, in)), address(clSVMAlloc(in, CL_MEM_READ_WRITE, bytes, 0)) {
        if (address == nullptr) check(CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc");
    }
    shared_bytes(const shared_bytes&) = delete;
    shared_bytes& operator=(const shared_bytes&) = delete;
    ~shared_bytes() { clSVMFree(context.get(), address); }

    owned<cl_context, clReleaseContext> context;
    void* address;
};

bool has_shared_memory(cl_device_id device) {
    cl_bitfield kinds = 0;
    return clSVMAlloc != nullptr &&
           clGetDeviceInfo(device, svm_capabilities, sizeof kinds, &kinds, nullptr) == CL_SUCCESS &&
           kinds != 0;
}

} // namespace

std::unique_ptr<memory> make_shared_memory(cl_context context, cl_device_id device, std::size_t bytes) {
    if (!has_shared_memory(device))
        throw backend::error(formatted("svm_vector: {} has no shared virtual memory; use a vector",
                                       query<std::string>(clGetDeviceInfo, device, CL_DEVICE_NAME)),
                             CL_INVALID_OPERATION);

    auto shared = std::make_unique<shared_bytes>(context, bytes);
    auto made =
        std::make_unique<memory>(create("clCreateBuffer", clCreateBuffer, context,
                                        CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, shared->address),
                                 shared->address);

    // The driver calls this once no queued work uses the buffer.
    const auto free = [](cl_mem, void* held) { delete static_cast<shared_bytes*>(held); };
    check(clSetMemObjectDestructorCallback(handle_of(*made), free, shared.get()),
          "clSetMemObjectDestructorCallback");
    std::ignore = shared.release();
    return made;
}

} // namespace vex::detail::opencl
