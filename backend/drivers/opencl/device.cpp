// Finds the OpenCL devices and reads their traits.
#include "base/environment.hpp"
#include "base/text.hpp"
#include "drivers/opencl/objects.hpp"

#include <CL/cl_ext.h>

#include <algorithm>

namespace vex::detail::opencl {
namespace {

device_traits read_traits(cl_platform_id platform, cl_device_id id, std::size_t position) {
    const auto text = [&](cl_device_info what) { return query<std::string>(clGetDeviceInfo, id, what); };
    const auto count = [&](cl_device_info what) { return query<cl_uint>(clGetDeviceInfo, id, what); };
    const auto bytes = [&](cl_device_info what) { return query<cl_ulong>(clGetDeviceInfo, id, what); };

    device_traits traits;
    traits.name = text(CL_DEVICE_NAME);
    traits.vendor = text(CL_DEVICE_VENDOR);
    traits.platform = query<std::string>(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
    traits.extensions = text(CL_DEVICE_EXTENSIONS);
    traits.software =
        formatted("{}; {}; {}", query<std::string>(clGetPlatformInfo, platform, CL_PLATFORM_VERSION),
                  text(CL_DEVICE_VERSION), text(CL_DRIVER_VERSION));
    // PoCL adds these to every build, so its binaries depend on them.
    if (const auto flags = environment_text("POCL_EXTRA_BUILD_FLAGS")) traits.software += "; " + *flags;
    traits.identity = formatted("OpenCL {} {} {}", traits.platform, position, traits.name);

    const cl_device_type type = bytes(CL_DEVICE_TYPE);
    traits.is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    traits.is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    traits.is_accelerator = (type & CL_DEVICE_TYPE_ACCELERATOR) != 0;

    const auto has = [&](const char* extension) {
        return traits.extensions.find(extension) != std::string::npos;
    };
    traits.has_doubles = has("cl_khr_fp64") || has("cl_amd_fp64");
    traits.has_wide_atomics = has("cl_khr_int64_base_atomics");
    // The version reads "OpenCL MAJOR.MINOR ...".
    if (const std::string version = text(CL_DEVICE_VERSION); version.size() >= 10)
        traits.opencl_version = (version[7] - '0') * 10 + (version[9] - '0');
    traits.blocks_make_progress = traits.is_host();
    // It reports 256 for every kernel, though it compiles each for the size that the kernel requires.
    traits.understates_block_limits = traits.platform == "NVIDIA CUDA";
    if (traits.platform == "NVIDIA CUDA" && has("cl_nv_device_attribute_query"))
        driver::set_compute_capability(traits, static_cast<int>(count(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)),
                                       static_cast<int>(count(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)));

    traits.compute_units = count(CL_DEVICE_MAX_COMPUTE_UNITS);
    traits.max_threads = query<std::size_t>(clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    traits.parameter_bytes = query<std::size_t>(clGetDeviceInfo, id, CL_DEVICE_MAX_PARAMETER_SIZE);
    traits.shared_bytes = bytes(CL_DEVICE_LOCAL_MEM_SIZE);
    traits.cache_bytes = bytes(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    traits.memory_bytes = bytes(CL_DEVICE_GLOBAL_MEM_SIZE);
    traits.max_buffer_bytes = bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    return traits;
}

class device final : public driver::device {
public:
    device(cl_device_id id, device_traits traits) : id_(id), traits_(std::move(traits)) {}
    native_handle handle() const override { return to_handle(id_); }
    const device_traits& traits() const override { return traits_; }
    std::shared_ptr<driver::context> make_context() const override {
        return std::make_shared<context>(
            create("clCreateContext", clCreateContext, nullptr, 1, &id_, nullptr, nullptr), id_, traits_);
    }

    std::string obstacle() const override {
        return obstacle_to(traits_, query<cl_bool>(clGetDeviceInfo, id_, CL_DEVICE_COMPILER_AVAILABLE));
    }

    /// Only sub-devices are counted.
    void keep_alive() { reference_.reset(retained(clRetainDevice, id_)); }

private:
    cl_device_id id_;
    device_traits traits_;
    owned<cl_device_id, clReleaseDevice> reference_;
};

/// Calls clGetPlatformIDs or clGetDeviceIDs. Having none is no error.
template <class Id, class Function, class... Subjects>
std::vector<Id> list(const char* call, Function function, Subjects... subjects) {
    watch_for_forks();
    cl_uint count = 0;
    const cl_int status = function(subjects..., 0, nullptr, &count);
    if (status == CL_PLATFORM_NOT_FOUND_KHR || status == CL_DEVICE_NOT_FOUND) return {};
    check(status, call);
    std::vector<Id> ids(count);
    if (count > 0) check(function(subjects..., count, ids.data(), nullptr), call);
    return ids;
}

std::vector<std::unique_ptr<driver::device>> find_devices() {
    // Some drivers start up on their first query, and cannot do so on two threads at once.
    static std::mutex starting;
    require_unforked();
    const std::scoped_lock lock(starting);

    std::vector<std::unique_ptr<driver::device>> devices;
    for (cl_platform_id platform : list<cl_platform_id>("clGetPlatformIDs", clGetPlatformIDs)) {
        const auto ids = list<cl_device_id>("clGetDeviceIDs", clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL);
        for (std::size_t position = 0; position < ids.size(); ++position)
            if (query<cl_bool>(clGetDeviceInfo, ids[position], CL_DEVICE_AVAILABLE) == CL_TRUE)
                devices.push_back(
                    std::make_unique<device>(ids[position], read_traits(platform, ids[position], position)));
    }
    return devices;
}

} // namespace

std::string obstacle_to(const device_traits& device, cl_bool has_compiler) {
    if (has_compiler == CL_FALSE)
        return formatted("the OpenCL driver of {} has no compiler; install one that has", device.name);
    if (device.name.starts_with("llvmpipe"))
        return "Mesa's llvmpipe ends a kernel's loops after 65,535 rounds without a word, which gives wrong "
               "results; install pocl-opencl-icd to run on the CPU";
    return {};
}

std::unique_ptr<driver::device> wrap_device(cl_device_id id) {
    auto* platform = query<cl_platform_id>(clGetDeviceInfo, id, CL_DEVICE_PLATFORM);
    const auto ids = list<cl_device_id>("clGetDeviceIDs", clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL);
    const auto listed = std::ranges::find(ids, id);
    if (listed != ids.end())
        return std::make_unique<device>(id, read_traits(platform, id, listed - ids.begin()));

    // A sub-device has no position, so its handle tells it apart.
    auto part = std::make_unique<device>(id, read_traits(platform, id, to_handle(id)));
    part->keep_alive();
    return part;
}

} // namespace vex::detail::opencl

const vex::backend::driver& vex::backend::opencl() {
    static const driver instance{detail::opencl::find_devices, &detail::opencl::importer()};
    return instance;
}
