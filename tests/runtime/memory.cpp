// The pool, scratch memory and running out. All of it is judged by counters.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/mock_driver.hpp"
#include "support/process.hpp"

#include <vexil/vexil.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <iostream>

using namespace test;
using vex::backend::get_statistics;

namespace {

constexpr std::size_t megabyte = 1 << 20;

/// Inputs, and outputs that already fit.
struct workspace {
    static constexpr std::size_t size = 1 << 20;
    static constexpr std::size_t input_bytes = size * sizeof(std::uint32_t);

    explicit workspace(const queue_list& queues)
        : keys(queues, random_runs(size, 4)), values(queues, random_items<std::uint32_t>(size)),
          run_keys(queues, size), output(queues, size) {}

    vex::vector<int> keys;
    vex::vector<std::uint32_t> values;
    vex::vector<int> run_keys;
    vex::vector<std::uint32_t> output;
};

using primitive = void (*)(workspace&);

const std::vector<std::pair<const char*, primitive>>& primitives() {
    static const std::vector<std::pair<const char*, primitive>> all{
        {"sum", [](workspace& w) { vex::Reductor<std::uint32_t>(w.values.queue_list())(w.values); }},
        {"scan", [](workspace& w) { vex::inclusive_scan(w.values, w.output); }},
        {"scan in place", [](workspace& w) { vex::inclusive_scan(w.values, w.values); }},
        {"scan_by_key", [](workspace& w) { vex::inclusive_scan_by_key(w.keys, w.values, w.output); }},
        {"reduce_by_key_into",
         [](workspace& w) { vex::reduce_by_key_into(w.keys, w.values, w.run_keys, w.output); }},
        {"reduce_by_key", [](workspace& w) { vex::reduce_by_key(w.keys, w.values, w.run_keys, w.output); }}};
    return all;
}

/// A GPU's memory does not count against the limit, so there the size is one that no GPU has.
void allocate_beyond_the_address_space() {
    const queue_list queues = make_queues();
    const vex::vector<int> small(queues, {1, 2, 3});
    const vex::device device = queues[0].device();
    const std::size_t bytes = device.traits().is_host() ? 1024 * megabyte : megabyte * megabyte;

    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlimit limit{pages * static_cast<std::size_t>(getpagesize()) + 512 * megabyte, RLIM_INFINITY};
    vex::precondition(setrlimit(RLIMIT_AS, &limit) == 0, "cannot set the limit");
    for (const auto flags : {vex::backend::MEM_READ_WRITE, vex::backend::MEM_READ_ONLY}) {
        try {
            vex::vector<char> large(queues, bytes, nullptr, flags);
            large[0] = 1;
        } catch (const vex::backend::out_of_memory&) {
            std::cout << "refused ";
        }
    }
    std::cout << download(small).back();
}

const helper limited_address_space{"limited_address_space", allocate_beyond_the_address_space};

} // namespace

BOOST_AUTO_TEST_SUITE(memory)

BOOST_AUTO_TEST_CASE(scratch_is_under_one_percent_of_the_input_and_warm_calls_allocate_nothing) {
    for (const auto& [name, call] : primitives()) {
        BOOST_TEST_INFO_SCOPE(name);
        for_each_plan(tuned_shapes(), [call = call](const queue_list& queues) {
            workspace data(queues);
            const vex::backend::statistics cold = get_statistics(queues);
            call(data);
            const vex::backend::statistics warm = get_statistics(queues);
            BOOST_TEST(warm.allocated_bytes - cold.allocated_bytes < workspace::input_bytes / 100);

            for (int run = 0; run < 3; ++run)
                call(data);
            BOOST_TEST(get_statistics(queues).allocations == warm.allocations);
        });
    }
}

BOOST_AUTO_TEST_CASE(a_dropped_buffer_serves_the_next_vector) {
    const queue_list queues = make_queues();
    for (int round = 0; round < 10; ++round)
        vex::vector<char>(queues, megabyte).clear();
    BOOST_TEST(get_statistics(queues).allocations == 1U);
    BOOST_TEST(get_statistics(queues).pooled_bytes >= megabyte);

    vex::backend::release_pooled_memory(queues);
    BOOST_TEST(get_statistics(queues).pooled_bytes == 0U);
}

BOOST_AUTO_TEST_CASE(temporaries_of_drifting_sizes_leave_at_most_four_times_the_largest) {
    const std::vector<std::pair<const char*, double (*)(int)>> patterns{
        {"creeping", [](int step) { return 32 + step / 256.0; }},
        {"linear", [](int step) { return 1.0 + step; }},
        {"geometric", [](int step) { return std::pow(1.05, step); }},
        {"steep", [](int step) { return std::pow(1.26, step / 4); }},
        {"shrinking", [](int step) { return 1000 * std::pow(0.79, step / 4); }},
        {"alternating", [](int step) { return (step % 2 == 0 ? 32 : 20) + step / 256.0; }}};
    for (const auto& [name, megabytes_at] : patterns) {
        BOOST_TEST_INFO_SCOPE(name);
        mock_machine machine;
        const queue_list queues{make_queue(machine)};
        const vex::vector<char> lasting(queues, 4096 * megabyte);
        std::size_t largest = 0;
        std::size_t excess = 0;
        for (int step = 0; step < 100; ++step) {
            const auto bytes = static_cast<std::size_t>(256 * megabytes_at(step)) * 4096;
            vex::vector<char>(queues, bytes).clear();
            largest = std::max(largest, bytes);
            excess =
                std::max(excess, std::max(get_statistics(queues).pooled_bytes, 4 * largest) - 4 * largest);
        }
        BOOST_TEST(excess == 0U);
    }
}

BOOST_AUTO_TEST_CASE(a_warm_loop_over_many_sizes_allocates_nothing) {
    mock_machine machine;
    const queue_list queues{make_queue(machine)};
    const vex::vector<int> all(queues, 10 * megabyte);
    const auto allocations_after_a_round = [&] {
        for (std::size_t size = megabyte; size <= all.size(); size += megabyte) {
            vex::vector<int> items(queues, size);
            vex::sort(items);
            vex::inclusive_scan(items, items);
        }
        return get_statistics(queues).allocations;
    };
    const std::size_t warm = allocations_after_a_round();
    BOOST_TEST(allocations_after_a_round() == warm);
}

BOOST_AUTO_TEST_CASE(a_limit_on_the_address_space_gives_out_of_memory) {
    const process_result result = run(limited_address_space);
    BOOST_TEST(result.status == 0);
    BOOST_TEST(result.output == "refused refused 3");
}

BOOST_AUTO_TEST_CASE(a_vector_larger_than_the_device_allows_throws_and_changes_nothing) {
    const queue_list queues = make_queues();
    const std::size_t allowed = queues[0].device().traits().max_buffer_bytes;
    vex::vector<char> items(queues, {1, 2, 3});

    BOOST_TEST(throws<vex::backend::out_of_memory>([&] { items.resize(queues, allowed + 1); },
                                                   {std::to_string(allowed + 1), std::to_string(allowed)}));
    items += items;
    BOOST_TEST(holds(items, {2, 4, 6}));
}

BOOST_AUTO_TEST_CASE(the_pool_is_emptied_before_an_allocation_fails) {
    mock_machine machine;
    machine.capacity = 10 * megabyte;
    const queue_list queues{make_queue(machine)};
    vex::vector<char>(queues, 4 * megabyte).clear();
    BOOST_TEST(get_statistics(queues).pooled_bytes >= 4 * megabyte);

    const vex::vector<char> fits(queues, 8 * megabyte);
    BOOST_TEST(get_statistics(queues).pooled_bytes == 0U);
    BOOST_TEST(throws<vex::backend::out_of_memory>(
        [&] { const vex::vector<char> more(queues, 4 * megabyte); }, {std::to_string(4 * megabyte)}));
    BOOST_TEST(vex::vector<char>(queues, megabyte).size() == megabyte);
}

BOOST_AUTO_TEST_CASE(so_are_the_pools_of_other_queues_on_the_device) {
    mock_machine machine;
    machine.capacity = 10 * megabyte;
    const vex::command_queue hoarder = make_queue(machine);
    vex::vector<char>({hoarder}, 4 * megabyte).clear();

    BOOST_TEST(vex::vector<char>({duplicate_queue(hoarder)}, 8 * megabyte).size() == 8 * megabyte);
}

BOOST_AUTO_TEST_SUITE_END()
