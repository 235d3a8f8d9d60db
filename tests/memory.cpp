// The pool, scratch memory and running out. All of it is judged by counters.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/mock_driver.hpp"

#include <vexil/vexil.hpp>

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
