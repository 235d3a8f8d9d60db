// Prints, as Markdown, the milliseconds of each primitive's first call when no cache has its kernels. Each
// call gets a new context. Usage: first_call_benchmark [LOG2_OF_SIZE...]
#include "text_stats/best_device.hpp"

#include <vexil/vexil.hpp>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <string>

namespace {

/// The keys are a shuffle of `groups` numbers, spread over 32 bits unless they are few. The values are ones.
struct operands {
    operands(const vex::Context& device, std::size_t size, std::size_t groups)
        : keys(device, size), values(device, size, 1), totals(device, size) {
        keys = vex::element_index() * 0x9e3779b1U % groups *
               (groups > 1024 ? (std::size_t{1} << 32) / groups : 1);
        device.finish();
    }

    vex::vector<std::uint32_t> keys;
    vex::vector<float> values;
    vex::vector<float> totals;
    vex::vector<std::uint32_t> groups;
};

struct work {
    const char* name;
    std::size_t groups; ///< 0 for a quarter of the items
    std::function<void(operands&)> call;
    std::function<bool(const operands&)> is_right;
};

double first_milliseconds(const work& each, std::size_t size) {
    const vex::Context device = best_device();
    operands items(device, size, each.groups == 0 ? size / 4 : each.groups);
    const auto start = std::chrono::steady_clock::now();
    each.call(items);
    device.finish();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    vex::precondition(each.is_right(items), std::string(each.name) + " is wrong");
    return time.count();
}

template <class T>
std::vector<T> on_host(const vex::vector<T>& items) {
    std::vector<T> host(items.size());
    vex::copy(items, host);
    return host;
}

bool are_sorted(const operands& items) {
    return std::ranges::is_sorted(on_host(items.keys));
}

bool are_grouped(const operands& items) {
    const auto each = static_cast<float>(items.keys.size()) / static_cast<float>(items.groups.size());
    return std::ranges::is_sorted(on_host(items.groups)) &&
           std::ranges::all_of(on_host(items.totals), [&](float total) { return total == each; });
}

void group(operands& items) {
    vex::reduce_by_group(items.keys, items.values, items.groups, items.totals);
}

std::vector<work> all_work() {
    const auto ends_on_size = [](const operands& items) {
        return items.totals[items.totals.size() - 1] == static_cast<float>(items.totals.size());
    };
    return {
        {"An expression", 0, [](operands& o) { o.totals = o.values + vex::element_index(); }, ends_on_size},
        {"Scan", 0, [](operands& o) { vex::inclusive_scan(o.values, o.totals); }, ends_on_size},
        {"Sort", 0, [](operands& o) { vex::sort(o.keys); }, are_sorted},
        {"Sort by key", 0, [](operands& o) { vex::sort_by_key(o.keys, o.values); }, are_sorted},
        {"`reduce_by_group`, 1,024 groups", 1024, group, are_grouped},
        {"`reduce_by_group`, groups of 4", 0, group, are_grouped}};
}

} // namespace

int main(int argc, char** argv) try {
    setenv("VEXIL_CACHE_SIZE_MB", "0", 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1); // NVIDIA's compilers and PoCL keep caches of their own
    setenv("POCL_KERNEL_CACHE", "0", 1);
    std::vector<std::string> powers(argv + 1, argv + argc);
    if (powers.empty()) powers = {"16", "20", "24"};

    std::string head = "| First call |";
    std::string rule = "| --- |";
    for (const std::string& power : powers) {
        head += " 2^" + power + " |";
        rule += " --: |";
    }
    std::cout << best_device().device(0).name() << "\n\n" << head << '\n' << rule << '\n';
    for (const work& each : all_work()) {
        std::printf("| %s |", each.name);
        for (const std::string& power : powers)
            std::printf(" %.0f |", first_milliseconds(each, std::size_t{1} << std::stoi(power)));
        std::cout << '\n' << std::flush;
    }
} catch (const std::exception& failure) {
    std::cerr << "first_call_benchmark: " << failure.what() << '\n';
    return 1;
}
