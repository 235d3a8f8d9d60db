#include "support/devices.hpp"

#include "drivers/driver.hpp"

#include <vexil/partition.hpp>

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <utility>

namespace test {

namespace {

using vex::detail::schedule;
using vex::detail::tile_shape;

constexpr std::size_t most_partitions = 3;
constexpr tile_shape small_tile{.threads = 64, .rows = 3, .pack = 4};
constexpr tile_shape small_chunk{.threads = 1, .rows = 8, .pack = 16};

std::vector<vex::backend::context> make_contexts() {
    const std::vector<vex::device> devices = vex::backend::device_list(wanted_devices(), driver());
    if (devices.empty()) throw std::runtime_error("there is no device to test on");

    std::vector<vex::backend::context> contexts;
    contexts.reserve(most_partitions);
    for (std::size_t i = 0; i < most_partitions; ++i)
        contexts.emplace_back(devices[i % devices.size()]);
    return contexts;
}

std::vector<vex::backend::context> open_contexts;

const std::vector<vex::backend::context>& shared_contexts() {
    if (open_contexts.empty()) open_contexts = make_contexts();
    return open_contexts;
}

/// Sanitizers slow every launch down a thousandfold, so a run under one tries fewer layouts and sizes.
bool is_brief() {
    return !variable("VEXIL_TEST_BRIEF").empty();
}

/// PoCL takes about a second for each kernel, and a CPU runs tiles only in tests. So there a list keeps its
/// chunks and one plan for tiles: look-back if it forces small shapes, and else two passes. $VEXIL_TEST_PLANS
/// may ask for `all`, or for those `tiles` alone. On the CPU backend, a list of nothing but tiles gets the
/// device's own schedule.
plan_list affordable(plan_list plans) {
    const auto is_tiled = [](const plan& each) {
        return each.choices.forced_schedule.value_or(schedule::chunks) != schedule::chunks;
    };
    if (!has_tiles()) {
        std::erase_if(plans, is_tiled);
        return plans.empty() ? plan_list{plan{}} : plans;
    }
    const std::string wanted = variable("VEXIL_TEST_PLANS");
    if (!shared_contexts()[0].device().traits().is_host() || wanted == "all") return plans;

    const auto tiled = std::ranges::stable_partition(plans, std::not_fn(is_tiled));
    if (tiled.empty()) return plans;
    if (!tiled.front().choices.forced_shape) std::ranges::reverse(tiled);
    if (wanted == "tiles") return {tiled.front()};
    plans.erase(tiled.begin() + 1, tiled.end());
    return plans;
}

class narrowed_device final : public vex::detail::driver::device {
public:
    narrowed_device(std::unique_ptr<device> real, std::size_t shared_bytes)
        : real_(std::move(real)), traits_(real_->traits()) {
        traits_.shared_bytes = shared_bytes;
        traits_.sized_shared_bytes = 0;
        traits_.identity += " with " + std::to_string(shared_bytes) + " shared bytes";
    }

    const vex::detail::device_traits& traits() const override { return traits_; }
    std::shared_ptr<vex::detail::driver::context> make_context() const override {
        return real_->make_context();
    }

private:
    std::unique_ptr<device> real_;
    vex::detail::device_traits traits_;
};

} // namespace

void replace_shared_contexts(std::vector<vex::backend::context> contexts) {
    open_contexts = std::move(contexts);
}

void release_shared_contexts() {
    open_contexts.clear();
}

bool has_tiles(unsigned long) {
    return shared_contexts()[0].device().traits().max_threads > 1;
}

int repetitions(int wanted) {
    return is_brief() ? 2 : wanted;
}

queue_list make_queues(std::size_t count) {
    return make_weighted_queues(std::vector<double>(count, 1.0));
}

queue_list make_weighted_queues(const std::vector<double>& weights) {
    queue_list queues;
    for (std::size_t i = 0; i < weights.size(); ++i)
        queues.emplace_back(shared_contexts().at(i));

    // A queue keeps the weight that it has when it first shares a vector.
    vex::set_partitioning([&](const vex::command_queue& queue) {
        return weights.at(static_cast<std::size_t>(std::ranges::find(queues, queue) - queues.begin()));
    });
    vex::partition(1000, queues);
    vex::set_partitioning(vex::device_vector_perf);
    return queues;
}

vex::command_queue make_cold_queue() {
    return vex::command_queue(vex::backend::context(shared_contexts()[0].device()));
}

vex::command_queue make_queue_with_shared_memory(std::size_t bytes) {
    static std::size_t shared_bytes = 0;
    static constexpr vex::backend::driver narrowed{[] {
        auto devices = driver().find_devices();
        for (auto& device : devices)
            device = std::make_unique<narrowed_device>(std::move(device), shared_bytes);
        return devices;
    }};

    shared_bytes = bytes;
    return vex::backend::queue_list(wanted_devices() && vex::Filter::Count(1), 0, narrowed).second.at(0);
}

queue_list plan::applied_to(queue_list queues) const {
    if (choices.forced_schedule) {
        for (const vex::command_queue& queue : queues)
            vex::detail::set_overrides(queue, choices);
    }
    return queues;
}

plan_list tuned_shapes(const vex::device& device) {
    plan_list plans{{"look-back", {.forced_schedule = schedule::look_back}},
                    {"two-pass", {.forced_schedule = schedule::two_pass}},
                    {"chunks", {.forced_schedule = schedule::chunks, .no_cache = true}}};
    if (device.traits().has_ptx()) {
        plans.push_back({"portable look-back", {.forced_schedule = schedule::look_back, .portable = true}});
        plans.push_back({"portable two-pass", {.forced_schedule = schedule::two_pass, .portable = true}});
    }
    return plans;
}

plan_list small_shapes(const vex::device& device) {
    plan_list plans = tuned_shapes(device);
    for (plan& each : plans) {
        each.name += " with a small shape";
        each.choices.forced_shape =
            each.choices.forced_schedule == schedule::chunks ? small_chunk : small_tile;
        each.choices.no_cache = false;
    }
    return plans;
}

plan_list all_shapes() {
    plan_list plans = small_shapes();
    std::ranges::move(tuned_shapes(), std::back_inserter(plans));
    return plans;
}

void for_each_plan(const plan_list& plans, const test_body& body) {
    for (const plan& each : affordable(plans)) {
        BOOST_TEST_INFO_SCOPE(each.name);
        body(each.applied_to(make_queues()));
    }
}

void for_each_layout(const plan_list& plans, const test_body& body) {
    const std::vector<std::pair<std::string, std::vector<double>>> layouts{
        {"one partition", {1}},
        {"two partitions", {1, 1}},
        {"three partitions", {1, 1, 1}},
        {"three partitions, the second empty", {2, 0, 1}}};

    for (const plan& each : affordable(plans)) {
        for (const auto& [layout, weights] : layouts) {
            if (is_brief() && weights.size() > 1 && weights[1] != 0) continue;
            const std::string description = each.name + " on " + layout;
            BOOST_TEST_INFO_SCOPE(description);
            body(each.applied_to(make_weighted_queues(weights)));
        }
    }
}

void for_each_layout(const test_body& body) {
    for_each_layout({plan{}}, body);
}

void for_each_size(const queue_list& queues, const std::function<void(std::size_t)>& body) {
    std::vector<std::size_t> sizes{0, 1, 2, 5, 17, 49, 100'003};
    if (const auto& shape = vex::detail::overrides_of(queues[0]).forced_shape) {
        const std::size_t tile = shape->items();
        sizes.insert(sizes.end(), {tile - 1, tile, tile + 1, 6 * tile, 32 * tile, 33 * tile + 1});
        if (queues.size() == 1) sizes.push_back(1057 * tile + 3);
        if (is_brief()) sizes = {33 * tile + 1};
    } else {
        sizes.insert(sizes.end(), {4095, 4096, 4097, 1 << 20});
        if (is_brief()) sizes = {20'001};
    }

    for (const std::size_t size : sizes) {
        BOOST_TEST_INFO_SCOPE(size << " items");
        body(size);
    }
}

} // namespace test
