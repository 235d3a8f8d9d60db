// Finds the CUDA devices and reads their traits.
#include "base/text.hpp"
#include "drivers/cuda/nvrtc.hpp"
#include "drivers/cuda/objects.hpp"

namespace vex::detail::cuda {
namespace {

int driver_version() {
    int version = 0;
    check(api().cuDriverGetVersion(&version), "cuDriverGetVersion");
    return version;
}

device_traits read_traits(CUdevice id) {
    const auto attribute = [&](CUdevice_attribute what) {
        int value = 0;
        check(api().cuDeviceGetAttribute(&value, what, id), "cuDeviceGetAttribute");
        return value;
    };
    std::array<char, 256> name{};
    check(api().cuDeviceGetName(name.data(), name.size(), id), "cuDeviceGetName");

    device_traits traits;
    traits.language = dialect::cuda;
    traits.name = name.data();
    traits.vendor = "NVIDIA Corporation";
    traits.platform = "CUDA";
    traits.software = formatted("driver {}; NVRTC {}", driver_version(), installed_compiler().version);
    traits.identity = formatted("CUDA {} {}", id, traits.name);
    traits.is_gpu = traits.has_doubles = traits.has_wide_atomics = true;
    driver::set_compute_capability(traits, attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                                   attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    traits.compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    traits.max_threads = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    traits.shared_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    traits.sized_shared_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    traits.cache_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    traits.parameter_bytes = 4096;
    check(api().cuDeviceTotalMem(&traits.memory_bytes, id), "cuDeviceTotalMem");
    traits.max_buffer_bytes = traits.memory_bytes;
    return traits;
}

class device final : public driver::device {
public:
    explicit device(CUdevice id) : id_(id), traits_(read_traits(id)) {}
    native_handle handle() const override { return to_handle(id_); }
    const device_traits& traits() const override { return traits_; }
    std::shared_ptr<driver::context> make_context() const override {
        return std::make_shared<context>(std::make_shared<held_context>(id_), traits_);
    }
    std::string obstacle() const override {
        return obstacle_to(traits_, driver_version(), installed_compiler());
    }

private:
    CUdevice id_;
    device_traits traits_;
};

std::vector<std::unique_ptr<driver::device>> find_devices() {
    require_unforked();
    const CUresult status = api().cuInit(0);
    if (status == CUDA_ERROR_NO_DEVICE) return {};
    check(status, "starting the NVIDIA driver");

    int count = 0;
    check(api().cuDeviceGetCount(&count), "cuDeviceGetCount");
    std::vector<std::unique_ptr<driver::device>> devices;
    for (int position = 0; position < count; ++position) {
        CUdevice id = 0;
        check(api().cuDeviceGet(&id, position), "cuDeviceGet");
        devices.push_back(std::make_unique<device>(id));
    }
    return devices;
}

} // namespace

std::unique_ptr<driver::device> wrap_device(CUdevice id) {
    return std::make_unique<device>(id);
}

} // namespace vex::detail::cuda

const vex::backend::driver& vex::backend::cuda() {
    static const driver instance{detail::cuda::find_devices, &detail::cuda::importer()};
    return instance;
}
