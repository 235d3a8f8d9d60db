#include "drivers/opencl/api.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

namespace vex::detail::opencl {
namespace {

const char* status_name(cl_int status) {
#define VEXIL_NAME(status) \
    case status: return #status
    switch (status) {
        VEXIL_NAME(CL_DEVICE_NOT_AVAILABLE);
        VEXIL_NAME(CL_COMPILER_NOT_AVAILABLE);
        VEXIL_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        VEXIL_NAME(CL_OUT_OF_RESOURCES);
        VEXIL_NAME(CL_OUT_OF_HOST_MEMORY);
        VEXIL_NAME(CL_BUILD_PROGRAM_FAILURE);
        VEXIL_NAME(CL_MAP_FAILURE);
        VEXIL_NAME(CL_INVALID_VALUE);
        VEXIL_NAME(CL_INVALID_DEVICE);
        VEXIL_NAME(CL_INVALID_CONTEXT);
        VEXIL_NAME(CL_INVALID_QUEUE_PROPERTIES);
        VEXIL_NAME(CL_INVALID_COMMAND_QUEUE);
        VEXIL_NAME(CL_INVALID_HOST_PTR);
        VEXIL_NAME(CL_INVALID_MEM_OBJECT);
        VEXIL_NAME(CL_INVALID_BINARY);
        VEXIL_NAME(CL_INVALID_BUILD_OPTIONS);
        VEXIL_NAME(CL_INVALID_PROGRAM_EXECUTABLE);
        VEXIL_NAME(CL_INVALID_KERNEL_NAME);
        VEXIL_NAME(CL_INVALID_ARG_INDEX);
        VEXIL_NAME(CL_INVALID_ARG_VALUE);
        VEXIL_NAME(CL_INVALID_ARG_SIZE);
        VEXIL_NAME(CL_INVALID_KERNEL_ARGS);
        VEXIL_NAME(CL_INVALID_WORK_GROUP_SIZE);
        VEXIL_NAME(CL_INVALID_WORK_ITEM_SIZE);
        VEXIL_NAME(CL_INVALID_OPERATION);
        VEXIL_NAME(CL_INVALID_BUFFER_SIZE);
        VEXIL_NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    default: return "an error";
    }
#undef VEXIL_NAME
}

} // namespace

void check(cl_int status, const char* call) {
    if (status == CL_SUCCESS) return;
    const std::string message = formatted("OpenCL: {} gave {} ({})", call, status_name(status), status);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
        status == CL_INVALID_BUFFER_SIZE)
        throw backend::out_of_memory(message, status);
    throw backend::error(message, status);
}

std::vector<cl_device_id> devices_of(cl_context context) {
    std::vector<cl_device_id> devices(query<cl_uint>(clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES));
    check(clGetContextInfo(context, CL_CONTEXT_DEVICES, devices.size() * sizeof(cl_device_id),
                           static_cast<void*>(devices.data()), nullptr),
          "clGetContextInfo");
    return devices;
}

} // namespace vex::detail::opencl
