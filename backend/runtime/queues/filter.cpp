#include <vexil/filter.hpp>

#include "base/environment.hpp"
#include "base/text.hpp"

#include <vexil/compiled/base/digest.hpp>
#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/error.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <mutex>
#include <set>
#include <system_error>

namespace vex::Filter {
namespace {

// The bits of cl_device_type.
constexpr std::uint64_t cpu_type = 1 << 1;
constexpr std::uint64_t gpu_type = 1 << 2;
constexpr std::uint64_t accelerator_type = 1 << 3;

std::uint64_t type_named(const std::string& name) {
    if (name.find("CPU") != std::string::npos) return cpu_type;
    if (name.find("GPU") != std::string::npos) return gpu_type;
    if (name.find("ACCELERATOR") != std::string::npos) return accelerator_type;
    return ~std::uint64_t{0};
}

template <class Filter>
bool passes_variable(const char* name, const backend::device& device) {
    const auto wanted = detail::environment_text(name);
    return !wanted || Filter(*wanted)(device);
}

/// The lock ends with the process, however that ends.
bool lock_for_this_process(const backend::device& device) {
    static std::mutex mutex;
    static detail::immortal<std::set<std::string>> held;

    const auto folder = detail::environment_text("VEXCL_LOCK_DIR");
    const std::string path =
        (folder ? std::filesystem::path(*folder) : std::filesystem::temp_directory_path()) /
        detail::formatted("vexil_device_{}.lock", detail::digest_of(device.traits().identity).hex());
    const std::scoped_lock lock(mutex);
    if (held->contains(path)) return true;

    // Another user's file can be opened, but not with O_CREAT.
    int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    if (file < 0) file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_CREAT, 0644);
    if (file < 0)
        throw error(detail::formatted(
            "Filter::Exclusive: cannot open {} ({}); set VEXCL_LOCK_DIR to a folder that you can write", path,
            std::generic_category().message(errno)));
    if (flock(file, LOCK_EX | LOCK_NB) != 0) {
        close(file);
        return false;
    }
    held->insert(path);
    return true;
}

} // namespace

Type::Type(const std::string& name) : mask_(type_named(name)) {}

bool Type::operator()(const backend::device& device) const {
    const detail::device_traits& traits = device.traits();
    return (traits.is_cpu && (mask_ & cpu_type) != 0) || (traits.is_gpu && (mask_ & gpu_type) != 0) ||
           (traits.is_accelerator && (mask_ & accelerator_type) != 0);
}

bool EnvFilter::operator()(const backend::device& device) const {
    if (!passes_variable<Name>("OCL_DEVICE", device)) return false;
    if (device.traits().language == detail::dialect::opencl &&
        !(passes_variable<Platform>("OCL_PLATFORM", device) &&
          passes_variable<Vendor>("OCL_VENDOR", device) && passes_variable<Type>("OCL_TYPE", device) &&
          passes_variable<Extension>("OCL_EXTENSION", device)))
        return false;

    const detail::digest id = detail::digest_of(device.traits().identity);
    if (id == first_match_) matched_ = 0;
    if (matched_ == 0) first_match_ = id;
    const std::size_t position = matched_++;
    return position < detail::environment_number("OCL_MAX_DEVICES").value_or(position + 1) &&
           position == detail::environment_number("OCL_POSITION").value_or(position);
}

General Exclusive(General filter) {
    return [filter = std::move(filter)](const backend::device& device) {
        if (device.traits().language != detail::dialect::opencl) return filter(device);

        // A filter that counts must not count a device that turns out to be taken, so a copy goes first.
        if (General(filter)(device) && !lock_for_this_process(device)) return false;
        return filter(device);
    };
}

} // namespace vex::Filter
