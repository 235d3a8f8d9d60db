#include "devices.hpp"

#include "base/text.hpp"
#include "files/words.hpp"
#include "output.hpp"

#include <vexil/context.hpp>
#include <vexil/error.hpp>

#include <algorithm>
#include <iomanip>
#include <ranges>
#include <sstream>
#include <string_view>
#include <tuple>
#include <vector>

namespace command {
namespace {

using vex::detail::formatted;
using vex::detail::lower_case;

struct built_backend {
    std::string_view name;
    const vex::backend::driver& (*driver)();
};

constexpr built_backend built_backends[] = {
#ifdef VEXCL_BACKEND_CUDA
    {"cuda", vex::backend::cuda},
#endif
#ifdef VEXCL_BACKEND_OPENCL
    {"opencl", vex::backend::opencl},
#endif
#ifdef VEXCL_BACKEND_JIT
    {"cpu", vex::backend::cpu},
#endif
};

struct listed_device {
    std::size_t index;
    std::string_view backend;
    vex::device device;
};

using device_listing = std::vector<listed_device>;

/// A line for each device that the listing leaves out because it cannot run our kernels.
std::string unusable_devices(std::string_view wanted_backend) {
    std::string lines;
    for (const auto& [name, driver] : built_backends) {
        if (!wanted_backend.empty() && name != wanted_backend) continue;
        try {
            for (const vex::device& device : vex::backend::all_devices(driver()))
                if (const std::string obstacle = device.obstacle(); !obstacle.empty())
                    lines += formatted("\nNot usable through {}: {}", name, obstacle);
        } catch (const vex::backend::error&) { // NOLINT(bugprone-empty-catch): no driver, so no such devices
        }
    }
    return lines;
}

/// Throws rather than return none. A missing driver matters only then.
device_listing list_devices(std::string_view wanted_backend) {
    if (!wanted_backend.empty() &&
        std::ranges::count(built_backends, wanted_backend, &built_backend::name) == 0)
        throw vex::error(formatted("this vexil was built without the {} backend", wanted_backend));

    device_listing listing;
    std::string missing_drivers;
    for (const auto& [name, driver] : built_backends) {
        if (!wanted_backend.empty() && name != wanted_backend) continue;
        try {
            for (const vex::device& device : vex::device_list(vex::Filter::Env, driver()))
                listing.push_back({listing.size(), name, device});
        } catch (const vex::backend::error& failure) {
            missing_drivers += formatted("\n{}", failure.what());
        }
    }
    if (listing.empty())
        throw vex::error(formatted("no device found. Install a GPU's driver or a C++ compiler, "
                                   "or check --backend and the OCL_* environment variables.{}{}",
                                   missing_drivers, unusable_devices(wanted_backend)));
    return listing;
}

/// A simulator claims to be of every type.
std::string_view type_of(const vex::device& device) {
    if (vex::Filter::CPU(device)) return "CPU";
    return vex::Filter::GPU(device) ? "GPU" : "other";
}

/// The first of equals wins.
listed_device best_of(const device_listing& listing) {
    return std::ranges::max(listing, {}, [](const listed_device& entry) {
        return std::tuple(vex::Filter::DoublePrecision(entry.device), type_of(entry.device) == "GPU",
                          entry.backend != "opencl", entry.device.multiprocessor_count());
    });
}

/// `which` is an index, or else part of a name, as "4090" may be.
listed_device device_called(const device_listing& listing, std::string_view which) {
    constexpr std::size_t index_digits = 2;
    const bool is_index = which.size() <= index_digits && vex::detail::is_all_digits(which);
    device_listing matches = listing;
    std::erase_if(matches, [&](const listed_device& entry) {
        return is_index ? vex::detail::number_in<std::size_t>(which) != entry.index
                        : lower_case(entry.device.name()).find(lower_case(which)) == std::string::npos;
    });
    if (which.empty() || matches.empty())
        throw vex::error(formatted("there is no device '{}'. `vexil devices` lists the {} that there are{}",
                                   which, listing.size(), unusable_devices({})));
    return best_of(matches);
}

device_listing choose_devices(const device_listing& listing, std::string_view which) {
    const listed_device best = best_of(listing);
    if (which.empty()) return {best};

    device_listing chosen;
    if (lower_case(which) == "all") {
        // Two backends may list one device.
        std::ranges::copy_if(listing, std::back_inserter(chosen),
                             [&](const listed_device& entry) { return entry.backend == best.backend; });
        return chosen;
    }
    for (const auto part : std::views::split(which, ',')) {
        chosen.push_back(device_called(listing, vex::detail::trimmed({part.begin(), part.end()})));
        if (chosen.back().backend != chosen.front().backend)
            throw vex::error(formatted("--device {} mixes the devices of two backends; keep to one", which));
    }
    return chosen;
}

} // namespace

void print_devices(const device_request& request) {
    const device_listing listing = list_devices(request.backend);
    const device_listing chosen = choose_devices(listing, request.devices);
    std::ostringstream text;
    for (const auto& [index, backend, device] : listing) {
        const bool is_chosen = std::ranges::count(chosen, index, &listed_device::index) > 0;
        text << index << (is_chosen ? " * " : "   ") << std::left << std::setw(8) << backend << std::setw(5)
             << type_of(device) << std::right << std::setw(7) << (device.traits().memory_bytes >> 20)
             << " MiB  " << device << '\n';
    }
    if (const std::string lines = unusable_devices(request.backend); !lines.empty()) text << lines << '\n';
    print(text.str());
}

std::vector<vex::device> devices_for_ranks(const device_request& request) {
    const device_listing listing = list_devices(request.backend);
    const std::string best = best_of(listing).device.name();
    std::vector<vex::device> devices;
    for (const listed_device& entry :
         choose_devices(listing, request.devices.empty() ? "all" : request.devices))
        if (!request.devices.empty() || entry.device.name() == best) devices.push_back(entry.device);
    return devices;
}

vex::Context open_devices(const device_request& request) {
    std::vector<vex::backend::context> contexts;
    std::vector<vex::backend::command_queue> queues;
    for (const listed_device& entry : choose_devices(list_devices(request.backend), request.devices))
        queues.emplace_back(contexts.emplace_back(entry.device), 0);
    return {std::move(contexts), std::move(queues)};
}

} // namespace command
