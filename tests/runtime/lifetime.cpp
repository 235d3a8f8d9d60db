#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/mock_driver.hpp"
#include "support/process.hpp"

#include <vexil/vexil.hpp>

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>

using namespace test;

namespace {

vex::Context make_context() {
    return {driver(), wanted_devices() && vex::Filter::Count(1)};
}

void exit_with_live_statics() {
    // Made before the driver starts, so destroyed after the driver's own exit handlers have run.
    static vex::vector<int> items;
    static vex::kernel_cache kernels;
    static const vex::Context context = make_context();

    items.resize(context, std::vector<int>(1000, 1));
    kernels.insert(context.queue(0), vex::backend::kernel());
    vex::inclusive_scan(items, items);
    std::cout << download(items).back();
}

void exit_with_queued_work() {
    static vex::vector<int> items(make_context(), 1 << 22);
    for (int step = 0; step < 20; ++step)
        items = step;
    std::cout << "queued";
}

void load_and_unload_the_module() {
    const std::string file = program_folder() / "vexil_test_module.so";
    for (int round = 0; round < 3; ++round) {
        void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (module == nullptr) throw std::runtime_error(dlerror());
        std::cout << reinterpret_cast<int (*)(int)>(dlsym(module, "vexil_test_count"))(100 + round) << ' ';
        dlclose(module);
        vex::precondition(dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr,
                          "the module stayed loaded");
    }
}

void use_after_a_fork() {
    static vex::vector<int> items(make_context(), {1, 2, 3});
    const queue_list queues = items.queue_list();
    items += items;
    const vex::backend::event marker = vex::backend::enqueue_marker(queues[0]);

    const pid_t child = fork();
    if (child == 0) {
        alarm(60); // turns a hang into a failure
        const std::function<void()> uses[] = {[&] { items += items; },
                                              [&] { vex::inclusive_scan(items, items); },
                                              [&] { download(items); },
                                              [&] { items.map(0); },
                                              [&] { vex::vector<int>(queues, 1000).clear(); },
                                              [&] { queues[0].finish(); },
                                              [&] { marker.wait(); },
                                              [&] { duplicate_queue(queues[0]); },
                                              make_context};
        for (const auto& use : uses)
            std::cout << (throws(use, {"fork"}) ? '+' : '-');
        return;
    }
    int status = -1;
    waitpid(child, &status, 0);
    items += items;
    std::cout << ' ' << status << ' ' << download(items).back();
}

const helper forked_user{"forked_user", use_after_a_fork};
const helper live_statics{"live_statics", exit_with_live_statics};
const helper queued_work{"queued_work", exit_with_queued_work};
const helper module_user{"module_user", load_and_unload_the_module};

verdict ends_well(const helper& task, const std::string& output) {
    const process_result result = run(task);
    if (result.status == 0 && result.output == output) return true;
    return failure("the exit status was ", result.status, " and the output: ", result.output);
}

} // namespace

BOOST_AUTO_TEST_SUITE(lifetime)

BOOST_AUTO_TEST_CASE(a_hundred_contexts_leave_memory_flat) {
    constexpr std::size_t size = 2 << 20;
    const auto use_contexts = [](int count) {
        for (int round = 0; round < count; ++round) {
            vex::vector<int> items(make_context(), size);
            items = round;
            BOOST_TEST(static_cast<int>(items[size - 1]) == round);
        }
        return resident_bytes();
    };

    const std::size_t settled = use_contexts(10);
    BOOST_TEST(use_contexts(100) < settled + 8 * size * sizeof(int));
}

BOOST_AUTO_TEST_CASE(every_driver_object_dies_with_the_last_vector_and_queue) {
    mock_machine machine;
    vex::kernel_cache kernels;
    for (const plan& each : tuned_shapes(make_queue(machine).device())) {
        BOOST_TEST_INFO_SCOPE(each.name);
        {
            const queue_list queues = each.applied_to({make_queue(machine)});
            kernels.insert(queues[0], vex::backend::kernel(queues[0], "text", "name"));
            vex::vector<int> items(queues, std::vector<int>(5'000'000));
            items += vex::Reductor<int>(queues)(items);
            vex::inclusive_scan(items, items);
            BOOST_TEST(machine.live_objects > 0);
        }
        BOOST_TEST(machine.live_objects == 0);
    }
}

BOOST_AUTO_TEST_CASE(a_vector_outlives_its_context) {
    vex::vector<int> items(make_context(), {1, 2, 3});
    items = 7;
    BOOST_TEST(holds(items, {7, 7, 7}));
}

BOOST_AUTO_TEST_CASE(a_program_may_exit_with_static_vectors_alive) {
    BOOST_TEST(ends_well(live_statics, "1000"));
}

BOOST_AUTO_TEST_CASE(a_program_may_exit_with_work_still_queued) {
    BOOST_TEST(ends_well(queued_work, "queued"));
}

BOOST_AUTO_TEST_CASE(a_forked_child_gets_errors_and_can_exit) {
    BOOST_TEST(ends_well(forked_user, "+++++++++ 0 12"));
}

BOOST_AUTO_TEST_CASE(a_library_that_uses_vexil_can_be_unloaded) {
    BOOST_TEST(ends_well(module_user, "100 101 102 "));
}

BOOST_AUTO_TEST_SUITE_END()
