// Work on several queues, and timing it.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/mock_driver.hpp"

#include <vexil/enqueue.hpp>
#include <vexil/partition.hpp>
#include <vexil/profiler.hpp>
#include <vexil/vexil.hpp>
#include <vexil/views/extents.hpp>

#include <chrono>
#include <set>
#include <sstream>
#include <thread>

using namespace test;

namespace {

namespace backend = vex::backend;

/// Gives `x` back, but slowly enough that unordered work would overtake it.
VEX_FUNCTION(int, slowly, (int, x), uint state = x;
             for (int i = 0; i < 2000000; ++i) state = state * state + 7; return state == 8 ? -1 : x;);

queue_list duplicates_of(const queue_list& queues) {
    queue_list others;
    for (const vex::command_queue& queue : queues)
        others.push_back(backend::duplicate_queue(queue));
    return others;
}

void order(const queue_list& first, const queue_list& then) {
    for (std::size_t d = 0; d < first.size(); ++d)
        backend::enqueue_barrier(then[d], {backend::enqueue_marker(first[d])});
}

struct manual_clock {
    using duration = std::chrono::milliseconds;
    using time_point = std::chrono::time_point<manual_clock>;

    static time_point now() { return time; }
    static void advance(int milliseconds) { time += duration(milliseconds); }
    static inline time_point time;
};

} // namespace

BOOST_AUTO_TEST_SUITE(events)

BOOST_AUTO_TEST_CASE(a_barrier_orders_two_queues_of_one_context) {
    const queue_list first = make_queues();
    const queue_list second = duplicates_of(first);
    vex::vector<int> x(first, 4);
    vex::vector<int> y(second, 4);
    for (int round = 0; round < 4; ++round) {
        x = slowly(round);
        order(first, second);
        y = x + 1;
        BOOST_TEST(holds(y, std::vector(4, round + 1)));
    }
}

BOOST_AUTO_TEST_CASE(a_read_follows_a_write_on_another_queue) {
    const queue_list first = make_queues();
    const queue_list second = duplicates_of(first);
    vex::vector<int> x(first, 4);
    vex::vector<int> y(second, 4);
    for (int round = 0; round < 3; ++round) {
        x = slowly(round);
        y = x + 1;
        BOOST_TEST(holds(y, std::vector(4, round + 1)));

        x = slowly(round + 10);
        std::vector<int> host(4);
        x(0).read(second[0], 0, host.size(), host.data(), true);
        BOOST_TEST(holds(host, std::vector(4, round + 10)));

        x = slowly(round + 20);
        vex::inclusive_scan(x, y);
        BOOST_TEST(holds(y, {round + 20, 2 * round + 40, 3 * round + 60, 4 * round + 80}));
    }
}

BOOST_AUTO_TEST_CASE(a_write_follows_the_reads_and_writes_of_other_queues) {
    const queue_list first = make_queues();
    const queue_list second = duplicates_of(first);
    vex::vector<int> x(first, 4);
    vex::vector<int> y(second, 4);
    for (int round = 0; round < 3; ++round) {
        const std::vector<int> host(4, round);
        vex::copy(host, x);
        y = slowly(0);
        y = x + 1;
        vex::copy(std::vector(4, -1), x);
        BOOST_TEST(holds(y, std::vector(4, round + 1)));

        y = slowly(-1);
        y(0).write(first[0], 0, host.size(), host.data(), true);
        BOOST_TEST(holds(y, host));
    }
}

BOOST_AUTO_TEST_CASE(threads_share_an_operand_between_their_queues) {
    const queue_list own = make_queues();
    vex::vector<int> shared(own, 4);
    std::array outputs{vex::vector<int>(duplicates_of(own), 4), vex::vector<int>(duplicates_of(own), 4)};
    for (int round = 0; round < 3; ++round) {
        shared = slowly(round);
        {
            const auto read_into = [&](vex::vector<int>& output) {
                output = slowly(0);
                output = shared + 1;
            };
            const std::jthread other(read_into, std::ref(outputs[0]));
            read_into(outputs[1]);
        }
        shared = -1;
        for (const vex::vector<int>& output : outputs)
            BOOST_TEST(holds(output, std::vector(4, round + 1)));
    }
}

BOOST_AUTO_TEST_CASE(queues_wait_only_when_memory_changes_hands_and_never_under_enqueue) {
    mock_machine machine;
    const queue_list own{make_queue(machine)};
    const queue_list other = duplicates_of(own);
    vex::vector<int> x(own, 4);
    vex::vector<int> y(own, 4);
    vex::vector<int> z(other, 4);
    x = y + 1;
    vex::enqueue(other, x) += y;
    vex::enqueue(other, vex::tie(x, y)) = std::tie(y, x);
    x = y + 1;
    BOOST_TEST(machine.waits_between_queues == 0);

    z = x + 1;
    z = x + 1;
    BOOST_TEST(machine.waits_between_queues == 1);
    x = 0;
    x = 0;
    BOOST_TEST(machine.waits_between_queues == 2);
}

BOOST_AUTO_TEST_CASE(a_marker_waits_for_an_event_of_another_context) {
    const queue_list queues = make_queues(2);
    vex::vector<int> x({queues[0]}, 4);
    std::vector<int> host(4);
    for (int round = 1; round < 3; ++round) {
        x = slowly(round);
        vex::copy(x, host, false);
        backend::enqueue_marker(queues[1], {backend::enqueue_marker(queues[0])}).wait();
        BOOST_TEST(holds(host, std::vector(4, round)));
    }
}

BOOST_AUTO_TEST_CASE(wait_lists_take_events_lists_and_empty_events) {
    const vex::command_queue queue = make_queues()[0];
    const backend::event marker = backend::enqueue_marker(queue);
    BOOST_CHECK(marker.context() == queue.context());

    backend::wait_list events;
    wait_list_append(events, marker);
    wait_list_append(events, backend::event());
    wait_list_append(events, events);
    BOOST_TEST(events.size() == 4U);
    wait_for_events(events);
    enqueue_barrier(queue, events).wait();
    BOOST_TEST(throws([] { backend::event().context(); }, {"empty"}));
}

BOOST_AUTO_TEST_CASE(queues_and_contexts_can_key_ordered_containers) {
    queue_list queues = make_queues(2);
    queues.push_back(backend::duplicate_queue(queues[0]));
    queues.push_back(queues[1]);
    std::set<backend::context, backend::compare_contexts> contexts;
    for (const vex::command_queue& queue : queues)
        contexts.insert(get_context(queue));
    BOOST_TEST(contexts.size() == 2U);
    BOOST_TEST(
        (std::set<vex::command_queue, backend::compare_queues>(queues.begin(), queues.end()).size() == 3));
}

BOOST_AUTO_TEST_CASE(enqueue_runs_an_assignment_on_the_queues_that_it_is_given) {
    const queue_list own = make_queues(2);
    const queue_list other = duplicates_of(own);
    vex::vector<int> x(own, std::vector(40, 1));
    vex::vector<int> y(own, std::vector(40, 2));

    enqueue(other, x) += y;
    enqueue(other, vex::tie(x, y)) = std::tie(y, x);
    BOOST_TEST(backend::get_statistics(own).launches == 0U);
    BOOST_TEST(backend::get_statistics(other).launches == 4U);
    order(other, own);
    BOOST_TEST(holds(x, std::vector(40, 2)));
    BOOST_TEST(holds(y, std::vector(40, 3)));
}

BOOST_AUTO_TEST_CASE(enqueue_takes_views_and_multivectors) {
    const queue_list own = make_queues();
    const queue_list other = duplicates_of(own);
    vex::vector<int> x(own, std::vector(4, 0));
    vex::multivector<int, 2> pairs(own, 2);

    vex::enqueue(other, vex::permutation(2 * vex::element_index(0, 2))(x)) = 5;
    vex::enqueue(other[0], pairs) = std::make_tuple(1, 2);
    BOOST_TEST(backend::get_statistics(own).launches == 0U);
    order(other, own);
    BOOST_TEST(holds(x, {5, 0, 5, 0}));
    BOOST_TEST(holds(pairs(1), {2, 2}));
}

BOOST_AUTO_TEST_CASE(an_input_that_enqueue_must_copy_is_copied_after_the_earlier_work) {
    const queue_list own = make_queues();
    const queue_list other = duplicates_of(own);
    vex::vector<int> x(own, 4);
    for (int round = 0; round < 3; ++round) {
        vex::enqueue(other, x) = slowly(round);
        vex::enqueue(other, x) = vex::permutation(3 - vex::element_index(0, 4))(x);
        order(other, own);
        BOOST_TEST(holds(x, std::vector(4, round)));
    }
}

BOOST_AUTO_TEST_CASE(enqueue_refuses_queues_of_other_contexts) {
    const queue_list queues = make_queues(2);
    vex::vector<int> x({queues[0]}, std::vector{1, 2});
    BOOST_TEST(throws([&] { vex::enqueue(queues[1], x) = 0; }, {"enqueue", "different contexts"}));
    BOOST_TEST(throws([&] { vex::enqueue(queues, x) = 0; }, {"enqueue", "1", "2"}));
    BOOST_TEST(throws([&] { vex::enqueue(queue_list(), x) = 0; }, {"enqueue", "empty"}));
    BOOST_TEST(holds(x, {1, 2}));
}

BOOST_AUTO_TEST_CASE(memory_that_another_queue_is_still_using_is_not_recycled) {
    const queue_list own = make_queues();
    const queue_list other = duplicates_of(own);
    for (int round = 0; round < 3; ++round) {
        {
            vex::vector<int> dropped(own, 4);
            vex::enqueue(other, dropped) = slowly(round);
        }
        const vex::vector<int> next(own, std::vector(4, 9));
        other[0].finish();
        BOOST_TEST(holds(next, std::vector(4, 9)));
    }
}

BOOST_AUTO_TEST_CASE(a_stopwatch_reports_the_median_lap) {
    vex::stopwatch<manual_clock> watch;
    BOOST_TEST(watch.average() == 0.0);
    for (const int lap : {1000, 9000, 2000}) {
        manual_clock::advance(lap);
        BOOST_TEST(watch.toc() == lap / 1000.0);
        watch.tic();
    }
    BOOST_TEST(watch.average() == 2.0);
    BOOST_TEST(watch.total() == 12.0);
    BOOST_TEST(watch.tics() == 3U);

    for (int lap = 0; lap < 10'000; ++lap) {
        watch.tic();
        manual_clock::advance(lap);
        watch.toc();
    }
    BOOST_TEST(watch.average() == 5.0, boost::test_tools::tolerance(0.01));
}

BOOST_AUTO_TEST_CASE(a_profiler_prints_a_tree_of_totals) {
    vex::profiler<manual_clock> profile;
    profile.tic_cpu("solve");
    for (int step = 0; step < 2; ++step) {
        profile.tic_cl("step");
        manual_clock::advance(500);
        BOOST_TEST(profile.toc("any name") == 0.5);
    }
    manual_clock::advance(2000);
    BOOST_TEST(profile.toc("solve") == 3.0);
    manual_clock::advance(1000);

    std::ostringstream text;
    text << profile;
    BOOST_TEST(text.str() == "[Profile:      4.000 sec.] (100.00%)\n"
                             "[  solve:      3.000 sec.] ( 75.00%)\n"
                             "[    step:     1.000 sec.] ( 25.00%) (2x; median 500000.00 usec.)\n"
                             "[    self:     2.000 sec.] ( 50.00%)\n"
                             "[  self:       1.000 sec.] ( 25.00%)\n");
    BOOST_TEST(throws([&] { profile.toc("solve"); }, {"toc"}));

    profile.reset();
    text.str("");
    profile.print(text);
    BOOST_TEST(text.str() == "[Profile:     0.000 sec.] (  0.00%)\n");
}

BOOST_AUTO_TEST_CASE(a_device_interval_ends_when_its_work_has) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, 4);
    std::vector<int> host(4);
    vex::profiler<> profile(queues);
    profile.tic_cl("work");
    x = slowly(3);
    vex::copy(x, host, false);
    BOOST_TEST(profile.toc("work") > 0.0);
    BOOST_TEST(holds(host, std::vector(4, 3)));
}

BOOST_AUTO_TEST_CASE(purging_all_caches_reaches_every_queue) {
    const vex::command_queue queue = make_cold_queue();
    vex::detail::object_cache<vex::detail::index_by_queue, int> cache;
    cache.insert(queue, 1);
    vex::purge_caches();
    BOOST_CHECK(cache.find(queue) == cache.end());
}

static_assert(vex::alignup(0) == 0 && vex::alignup(17) == 32 && vex::alignup(10, 5) == 10);
static_assert(vex::nextpow2(1) == 1 && vex::nextpow2(5) == 8 && vex::nextpow2(64) == 64);
static_assert(vex::make_array<std::size_t>(1, 2) == std::array<std::size_t, 2>{1, 2});

BOOST_AUTO_TEST_SUITE_END()
