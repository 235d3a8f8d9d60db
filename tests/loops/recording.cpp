// Recordings. The reference for a replay is the same calls made plainly, on twin data.
#include "support/faulty_driver.hpp"
#include "support/replays.hpp"
#include "support/waits.hpp"

#include <vexil/arrays/lines.hpp>
#include <vexil/arrays/matmul.hpp>
#include <vexil/arrays/stencils.hpp>
#include <vexil/backend/event.hpp>
#include <vexil/element_index.hpp>
#include <vexil/fft.hpp>
#include <vexil/multi_array.hpp>
#include <vexil/reductor.hpp>
#include <vexil/views/permutation.hpp>
#include <vexil/views/stencil.hpp>

#include <thread>

using namespace test;

BOOST_AUTO_TEST_SUITE(recordings)

BOOST_AUTO_TEST_CASE(replays_of_a_solver_give_the_bits_of_plain_calls) {
    on_each_layout(
        [](const queue_list& queues) { check_iteration(queues, 3001, queues.size() == 1 ? 10'000 : 100); });
}

BOOST_AUTO_TEST_CASE(replays_of_scans_and_sorts_never_take_earlier_totals) {
    on_each_layout([](const queue_list& queues) { check_churning(queues, 70'001, 5); });
}

BOOST_AUTO_TEST_CASE(recording_runs_nothing_and_replaying_neither_waits_nor_builds) {
    on_each_layout([](const queue_list& queues) {
        restless_iteration state(queues, banded_matrix(3001));
        state.step();
        const std::vector<double> before = download(state.x);
        const double shift = state.shift.get();
        vex::recording step;
        BOOST_TEST(cost_of(queues, [&] { step = vex::record(queues, [&] { state.step(); }); }).launches == 0);
        step.replay(0);
        BOOST_TEST(holds(state.x, before));
        BOOST_TEST(state.shift.get() == shift);

        const auto cost = cost_of(queues, [&] { step.replay(20); });
        BOOST_TEST(cost.waits + cost.compiles + cost.disk_hits + cost.allocations == 0);
        BOOST_TEST(cost.launches >= 60);
    });
}

BOOST_AUTO_TEST_CASE(a_loop_tests_before_each_round) {
    on_each_layout([](const queue_list& queues) {
        vex::vector<double> x(queues, 100, 1.0);
        vex::device_scalar<double> total(queues, 100);
        const vex::recording halve =
            vex::record(queues, [&] { vex::tie(x, total) = std::tie(x / 2, vex::reduce<vex::SUM>(x / 2)); });
        BOOST_TEST(halve.replay_while(total > 200.0, 1000) == 0);
        BOOST_TEST(halve.replay_while(total > 10.0, 0) == 0);
        BOOST_TEST(halve.replay_while(total > 10.0, 3) == 3);
        BOOST_TEST(halve.replay_while(total > 10.0, 1000) == 1);
        const vex::device_scalar<double> goal = total / 8;
        BOOST_TEST(halve.replay_while(vex::reduce<vex::SUM>(x) > goal, 1000) == 3);
        BOOST_TEST(total.get() == goal.get());
        BOOST_TEST(holds(x, std::vector<double>(100, 1.0 / 128)));
    });
}

BOOST_AUTO_TEST_CASE(host_values_stay_and_device_scalars_follow) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, 3, 0);
    vex::device_scalar<int> a(queues, 1);
    vex::device_scalar<int> b(queues, 2);
    int factor = 10;
    const vex::recording step = vex::record(queues, [&] {
        vex::vector<int> start(queues, {1, 2, 3});
        start *= factor;
        x += start + a;
        std::swap(a, b);
    });
    factor = 0;
    step.replay();
    const vex::device_scalar<int> earlier = a;
    b = 100;
    step.replay(2);
    step.replay();
    BOOST_TEST(holds(x, {145, 185, 225}));
    BOOST_TEST(holds(std::vector{earlier.get(), a.get(), b.get()}, {2, 100, 2}));
}

BOOST_AUTO_TEST_CASE(swaps_and_moves_within_a_recording_happen_in_each_round) {
    on_each_layout([](const queue_list& queues) {
        vex::vector<int> older(queues, 5, 0);
        vex::vector<int> newer(queues, 5, 1);
        const vex::recording fibonacci = vex::record(queues, [&] {
            older = vex::vector<int>(older + newer);
            older.swap(newer);
        });
        const vex::recording thrice = vex::record(queues, [&] { fibonacci.replay(3); });
        thrice.replay(3);
        BOOST_TEST(holds(newer, std::vector<int>(5, 55)));
    });
}

BOOST_AUTO_TEST_CASE(a_stencil_gets_new_halos_in_each_round) {
    on_each_layout([](const queue_list& queues) {
        vex::vector<double> x(queues, {64, 0, 0, 0, 0, 0, 128});
        const vex::stencil<double> smooth(queues, {0.25, 0.5, 0.25}, 1);
        vex::record(queues, [&] { x = x * smooth; }).replay(3);
        BOOST_TEST(holds(x, {35, 21, 7, 3, 14, 42, 70}));
    });
}

BOOST_AUTO_TEST_CASE(array_operations_can_be_recorded) {
    using grid = vex::multi_array<float, 2>;
    const auto step = [](grid& a) {
        a = vex::matmul(a, vex::transpose(a)) - vex::reduce<vex::MEAN>(a, 0);
        a = vex::correlate(a, {{0.5F, 0.25F}, {0.25F, 1.0F}}, vex::boundary::wrap);
        a = vex::real(vex::fft(a)) + vex::inclusive_scan(a, 1);
        vex::sort(a, 1);
        a /= vex::reduce<vex::MAX>(fabs(a));
    };
    for (const queue_list& queues : {make_queues(1), make_queues(3)}) {
        grid replayed(queues, vex::extents[8][8]);
        replayed.vec() = vex::element_index() % 7;
        grid plain = replayed;
        vex::record(queues, [&] { step(replayed); }).replay(3);
        for (int round = 0; round < 3; ++round)
            step(plain);
        BOOST_TEST(holds(replayed.vec(), download(plain.vec())));
    }
}

BOOST_AUTO_TEST_CASE(long_lines_can_be_sorted_in_a_recording) {
    constexpr std::ptrdiff_t length = 70'001;
    const queue_list queues = make_queues();
    std::vector<unsigned> expected = scrambled_words(2 * length);
    vex::multi_array<unsigned, 2> a(queues, vex::extents[2][length], expected);
    vex::record(queues, [&] { vex::sort(a, 1); }).replay();
    std::sort(expected.begin(), expected.begin() + length);
    std::sort(expected.begin() + length, expected.end());
    BOOST_TEST(holds(a.vec(), expected));
}

BOOST_AUTO_TEST_CASE(each_round_can_log_a_value) {
    const queue_list queues = make_queues();
    vex::vector<int> history(queues, 4, 0);
    vex::device_scalar<int> round(queues);
    const vex::recording step = vex::record(queues, [&] {
        vex::permutation(vex::element_index(0, 1) + round)(history) = 10 + round;
        ++round;
    });
    BOOST_TEST(step.replay_while(round < 3, 100) == 3);
    BOOST_TEST(holds(history, {10, 11, 12, 0}));
}

BOOST_AUTO_TEST_CASE(a_recording_keeps_its_memory_alive) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, 1000, 0);
    vex::recording step;
    {
        const vex::vector<int> addend(queues, 1000, 3);
        const vex::device_scalar<int> factor(queues, 2);
        step = vex::record(queues, [&] { x += addend * factor; });
    }
    const vex::vector<int> squatter(queues, 1000, -1);
    vex::purge_caches(queues);
    vex::backend::release_pooled_memory(queues);
    const vex::vector<int> moved = std::move(x);
    step.replay(2);
    step = {};
    BOOST_TEST(holds(moved, std::vector<int>(1000, 12)));
}

BOOST_AUTO_TEST_CASE(calls_that_must_wait_are_named) {
    const queue_list queues = make_queues(2);
    vex::vector<int> x(queues, 4, 1);
    vex::vector<int> kept;
    std::vector<int> host(4);
    vex::device_scalar<int> a(queues, 5);
    const auto refuses = [&](const std::function<void()>& call, std::string_view name) {
        const auto calls = [&] {
            x += 1;
            a = 6;
            call();
        };
        return throws([&] { vex::record(queues, calls).replay(); }, {"record", name});
    };
    BOOST_TEST(refuses([&] { vex::Reductor<int>{queues}(x); }, "Reductor"));
    BOOST_TEST(refuses([&] { a.get(); }, "get()"));
    BOOST_TEST(refuses([&] { vex::copy(x, host); }, "vex::copy"));
    BOOST_TEST(refuses([&] { vex::copy(host, x); }, "vex::copy"));
    BOOST_TEST(refuses([&] { x.map(); }, "map()"));
    BOOST_TEST(refuses([&] { queues.back().finish(); }, "finish()"));
    BOOST_TEST(refuses([&] { vex::copy_if(x, x > 0, kept); }, "copy_if"));
    BOOST_TEST(refuses([&] { vex::min_element(x); }, "min_element"));
    BOOST_TEST(refuses([&] { vex::backend::enqueue_marker(queues.front()); }, "marker"));
    vex::vector<int> alone({queues.front()}, 4, 0);
    BOOST_TEST(refuses([&] { vex::permutation(alone)(alone) = 1; }, "unchecked"));
    BOOST_TEST(refuses([&] { vex::record(queues, [] {}).replay(); }, "already"));
    BOOST_TEST(a.get() == 5);
    BOOST_TEST(holds(x, {1, 1, 1, 1}));
    BOOST_TEST(throws([] { vex::recording().replay(); }, {"empty"}));
}

BOOST_AUTO_TEST_CASE(a_vector_that_has_other_memory_stops_a_replay) {
    const queue_list queues = make_queues(2);
    vex::vector<int> x(queues, 40, 1);
    vex::vector<int> y(queues, 40, 5);
    const vex::recording step = vex::record(queues, [&] { x += 1; });
    x.swap(y);
    BOOST_TEST(throws([&] { step.replay(); }, {"40 items", "swapped"}));
    x.swap(y);
    step.replay();
    BOOST_TEST(holds(x, std::vector<int>(40, 2)));
    BOOST_TEST(throws([&] { step.replay_while(x > 0, 1); }, {"condition", "vector"}));
    x.resize(queues, 70);
    BOOST_TEST(throws([&] { step.replay(); }, {"40 items", "resized", "70"}));
}

BOOST_AUTO_TEST_CASE(a_bad_index_in_a_replay_is_reported_and_the_queue_goes_on) {
    const queue_list queues = make_queues();
    const vex::vector<int> x(queues, {5, 6, 7});
    vex::vector<int> places(queues, {0, 0});
    vex::vector<int> y(queues, 2);
    const vex::recording step = vex::record(queues, [&] {
        y = vex::permutation(places)(x);
        places += 1;
    });
    step.replay(4);
    BOOST_TEST(throws([&] { queues.front().finish(); }, {"index 3", "3 items"}));
    places = 1;
    step.replay(2);
    BOOST_TEST(holds(y, {7, 7}));
}

BOOST_AUTO_TEST_CASE(a_failed_launch_in_a_replay_leaves_the_recording_usable) {
    fault_plan faults;
    const queue_list queues = make_faulty_queues(faults, 1);
    vex::vector<int> x(queues, 4, 0);
    const vex::recording step = vex::record(queues, [&] { x += 1; });
    faults.arm(fault::launch, 2);
    BOOST_TEST(throws<vex::backend::error>([&] { step.replay(5); }));
    faults.arm(fault::none);
    step.replay(10);
    BOOST_TEST(holds(x, {12, 12, 12, 12}));
}

BOOST_AUTO_TEST_CASE(other_threads_go_on_while_one_records) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, 4, 0);
    vex::vector<int> y(queues, 4, 0);
    const vex::recording step = vex::record(queues, [&] {
        x += 1;
        std::thread([&] { y += 5; }).join();
    });
    step.replay(3);
    BOOST_TEST(holds(x, {3, 3, 3, 3}));
    BOOST_TEST(holds(y, {5, 5, 5, 5}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(wide_recordings, *boost::unit_test::precondition(is_long_run))

BOOST_AUTO_TEST_CASE(ten_thousand_rounds_on_each_layout) {
    on_each_layout([](const queue_list& queues) { check_iteration(queues, 100'003, 10'000); });
}

BOOST_AUTO_TEST_CASE(scans_and_sorts_under_each_schedule) {
    for_each_plan({plan()}, [](const queue_list& queues) { check_churning(queues, 70'001, 10'000); });
    for_each_layout(tuned_shapes(), [](const queue_list& queues) {
        check_churning(queues, 1500, 30);
        check_churning(queues, 300'007, 30);
    });
}

BOOST_AUTO_TEST_SUITE_END()
