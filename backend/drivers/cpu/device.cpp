// The host's processor as a device.
#include "base/environment.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "drivers/cpu/entry.hpp"
#include "drivers/cpu/objects.hpp"
#include "drivers/cpu/workers.hpp"

#include <vexil/error.hpp>

#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace vex::detail::cpu {
namespace {

constexpr std::size_t most_devices = 64;

std::string processor_fact(std::string_view name, const char* otherwise) {
    std::ifstream facts("/proc/cpuinfo");
    for (std::string line; std::getline(facts, line) && !line.empty();)
        if (const std::size_t colon = line.find(": "); line.starts_with(name) && colon != std::string::npos)
            return line.substr(colon + 2);
    return otherwise;
}

std::size_t system_figure(int name) {
    return static_cast<std::size_t>(std::max(sysconf(name), 0L));
}

/// What one core can use. On AMD processors, sysconf gives the sum over all groups of cores.
std::size_t last_cache_bytes() {
    std::size_t kibibytes = 0;
    std::ifstream("/sys/devices/system/cpu/cpu0/cache/index3/size") >> kibibytes;
    return std::max(kibibytes << 10, std::size_t{4} << 20);
}

device_traits read_traits(const compiler& found) {
    device_traits traits;
    traits.language = dialect::cpu;
    traits.name = processor_fact("model name", "CPU");
    traits.vendor = processor_fact("vendor_id", "");
    traits.platform = "Vexil CPU";
    traits.software = found.description();
    traits.is_cpu = traits.has_doubles = traits.has_wide_atomics = traits.blocks_make_progress = true;

    // Shapes follow from this, and results from shapes. So it is not the number of threads that may be used.
    traits.compute_units = std::max<std::size_t>(system_figure(_SC_NPROCESSORS_ONLN), 1);
    traits.shared_bytes = shared_bytes;
    traits.parameter_bytes = 4096;
    traits.cache_bytes = last_cache_bytes();
    traits.memory_bytes = traits.max_buffer_bytes =
        system_figure(_SC_PHYS_PAGES) * system_figure(_SC_PAGESIZE);
    return traits;
}

class context final : public driver::context {
public:
    explicit context(compiler found) : compiler_(std::move(found)) {}
    std::unique_ptr<driver::stream> make_stream(std::uint64_t) override { return cpu::make_stream(); }

    std::unique_ptr<driver::program> compile(const std::string& text, const std::string& options) override {
        return compile_program(compiler_, text, options);
    }

    std::unique_ptr<driver::program> load(const std::string& binary, const std::string&) override {
        return load_program(binary);
    }

private:
    compiler compiler_;
};

class device final : public driver::device {
public:
    device(compiler found, device_traits traits, std::size_t position)
        : compiler_(std::move(found)), traits_(std::move(traits)), position_(position) {
        traits_.identity = formatted("CPU {}", position);
    }

    native_handle handle() const override { return position_ + 1; }
    const device_traits& traits() const override { return traits_; }
    std::string obstacle() const override { return compiler_.obstacle(); }

    std::shared_ptr<driver::context> make_context() const override {
        watch_for_forks();
        require_unforked();
        keep_workers_loaded();
        return std::make_shared<context>(compiler_);
    }

private:
    compiler compiler_;
    device_traits traits_;
    std::size_t position_;
};

std::vector<std::unique_ptr<driver::device>> find_devices() {
    const std::size_t count = environment_number("VEXIL_CPU_DEVICES").value_or(1);
    if (count > most_devices)
        throw error(formatted("VEXIL_CPU_DEVICES is {}; it may be at most {}", count, most_devices));
    const compiler found;
    const device_traits traits = read_traits(found);

    std::vector<std::unique_ptr<driver::device>> devices;
    devices.reserve(count);
    for (std::size_t position = 0; position < count; ++position)
        devices.push_back(std::make_unique<device>(found, traits, position));
    return devices;
}

} // namespace
} // namespace vex::detail::cpu

const vex::backend::driver& vex::backend::cpu() {
    static const driver instance{detail::cpu::find_devices};
    return instance;
}
