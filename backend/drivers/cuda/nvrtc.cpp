#include "drivers/cuda/nvrtc.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <nvrtc.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <sstream>
#include <vector>

namespace vex::detail::cuda {
namespace {

void check_nvrtc(nvrtcResult status, const char* call) {
    if (status != NVRTC_SUCCESS)
        throw backend::error(formatted("NVRTC: {} gave {}", call, nvrtcGetErrorString(status)), status);
}

struct program_destroyer {
    void operator()(nvrtcProgram program) const noexcept { nvrtcDestroyProgram(&program); }
};

template <class GetSize, class Get>
std::string fetch(nvrtcProgram program, GetSize get_size, Get get) {
    std::size_t size = 0;
    check_nvrtc(get_size(program, &size), "a query");
    std::string bytes(size, '\0');
    if (size > 0) check_nvrtc(get(program, bytes.data()), "a query");
    return bytes;
}

/// The newest architecture that NVRTC knows and that the device can run.
int best_architecture(const device_traits& device) {
    const compiler_traits compiler = installed_compiler();
    const auto newer = std::ranges::upper_bound(compiler.architectures, device.compute_capability);
    if (newer == compiler.architectures.begin())
        throw backend::error(obstacle_to(device, compiler.version, compiler));
    return *std::prev(newer);
}

/// The driver cannot count a kernel's parameters, but PTX lists them: `.entry NAME(.param ..., .param ...)`.
std::string signatures_in(std::string_view ptx) {
    constexpr std::string_view entry = ".entry ";
    std::string lines;
    for (std::size_t at = ptx.find(entry); at != std::string_view::npos; at = ptx.find(entry, at + 1)) {
        const std::string_view head = ptx.substr(at + entry.size(), ptx.find(')', at) - at - entry.size());
        const auto count =
            head.find(".param") == std::string_view::npos ? 0 : std::ranges::count(head, ',') + 1;
        const std::string_view name = head.substr(0, head.find('('));
        lines += formatted("{} {}\n", name, count);
        if (ptx.find("griddepcontrol.wait", at) < ptx.find(entry, at + 1)) lines += awaiting_line(name);
    }
    return lines;
}

compilation compile_with(const std::string& text, const std::string& options, const device_traits& device) {
    const int architecture = best_architecture(device);
    const bool is_exact = architecture == device.compute_capability;

    // OpenCL's address spaces mean nothing here, and a function is a device function unless it says
    // otherwise.
    std::istringstream words(formatted("{}{} -default-device -D__global= -D__local= -D__constant= {}",
                                       is_exact ? "-arch=sm_" : "-arch=compute_", architecture, options));
    const std::vector<std::string> arguments(std::istream_iterator<std::string>(words), {});
    std::vector<const char*> pointers(arguments.size());
    std::ranges::transform(arguments, pointers.begin(), [](const std::string& word) { return word.c_str(); });

    nvrtcProgram program = nullptr;
    check_nvrtc(nvrtcCreateProgram(&program, text.c_str(), "source", 0, nullptr, nullptr),
                "nvrtcCreateProgram");
    const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, program_destroyer> owner(program);

    const nvrtcResult status =
        nvrtcCompileProgram(program, static_cast<int>(pointers.size()), pointers.data());
    std::string log = fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
    std::erase(log, '\0');
    if (status != NVRTC_SUCCESS)
        throw backend::build_error(log.empty() ? nvrtcGetErrorString(status) : log, status);
    const std::string ptx = fetch(program, nvrtcGetPTXSize, nvrtcGetPTX);
    return {is_exact ? fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN) : ptx, log, signatures_in(ptx)};
}

} // namespace

std::string awaiting_line(std::string_view kernel) {
    return formatted("awaits:{} 1\n", kernel);
}

// Without textures and the device's runtime, the front end takes half as long. Few programs miss them.
compilation compile(const std::string& text, const std::string& options, const device_traits& device) try {
    return compile_with(text, formatted("--minimal {}", options), device);
} catch (const backend::build_error&) {
    return compile_with(text, options, device);
}

compiler_traits installed_compiler() {
    int major = 0;
    int minor = 0;
    int count = 0;
    check_nvrtc(nvrtcVersion(&major, &minor), "nvrtcVersion");
    check_nvrtc(nvrtcGetNumSupportedArchs(&count), "nvrtcGetNumSupportedArchs");
    compiler_traits compiler{1000 * major + 10 * minor, std::vector<int>(static_cast<std::size_t>(count))};
    check_nvrtc(nvrtcGetSupportedArchs(compiler.architectures.data()), "nvrtcGetSupportedArchs");
    return compiler;
}

} // namespace vex::detail::cuda
