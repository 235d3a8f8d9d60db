// Indices that come from data: out of range, repeated, or into the target itself.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/backend/event.hpp>
#include <vexil/builtins.hpp>
#include <vexil/complex.hpp>
#include <vexil/element_index.hpp>
#include <vexil/eval.hpp>
#include <vexil/reductor.hpp>
#include <vexil/replicate.hpp>
#include <vexil/scan.hpp>
#include <vexil/tie.hpp>
#include <vexil/views/permutation.hpp>
#include <vexil/views/slice.hpp>
#include <vexil/views/subrange.hpp>
#include <vexil/views/tag.hpp>

#include <cmath>
#include <numeric>
#include <random>

using namespace test;
using vex::permutation;
using vex::raw_pointer;

namespace {

std::vector<int> random_places(std::size_t count, unsigned below, unsigned seed = 1) {
    std::mt19937 random(seed);
    return tabulate(count, [&](std::size_t) { return static_cast<int>(random() % below); });
}

std::vector<int> shuffled_places(std::size_t count) {
    std::vector<int> places(count);
    std::iota(places.begin(), places.end(), 0);
    std::ranges::shuffle(places, std::mt19937(2));
    return places;
}

/// The call, or the wait after it, names the index and the size.
verdict reports(const queue_list& queues, const std::function<void()>& call, const std::string& index,
                std::size_t size) {
    const auto call_and_wait = [&] {
        call();
        for (const vex::command_queue& queue : queues)
            queue.finish();
    };
    return throws(call_and_wait, {"index " + index + " ", " " + std::to_string(size) + " items"});
}

/// `update(target, value)` on the device gives what it gives in a serial loop.
template <class Item, class Value, class Update>
verdict scatters_serially(const queue_list& queues, std::vector<Item> items, const std::vector<int>& places,
                          const std::vector<Value>& values, Update update) {
    vex::vector<Item> grid(queues, items);
    update(permutation(vex::vector<int>(queues, places))(grid), vex::vector<Value>(queues, values));
    for (std::size_t i = 0; i < places.size(); ++i)
        update(items[places[i]], values[i]);
    return holds(grid, items);
}

} // namespace

BOOST_AUTO_TEST_SUITE(indices)

BOOST_AUTO_TEST_CASE(a_bad_index_is_reported_and_touches_nothing) {
    for_each_plan(tuned_shapes(), [](const queue_list& queues) {
        // The items around the sub-range would show a stray store.
        const std::vector<int> before = random_places(3000, 100);
        vex::vector<int> whole(queues, before);
        auto x = vex::subrange(whole, 1024, 2024);
        vex::vector<int> y(queues, 700);

        for (const int bad : {-1, 1000, 1 << 30}) {
            std::vector<int> host(700);
            std::iota(host.begin(), host.end(), 0);
            host[bad == -1 ? 699 : 77] = bad;
            const vex::vector<int> i(queues, host);
            const auto is_reported = [&](const std::function<void()>& call) {
                return reports(queues, call, std::to_string(bad), 1000);
            };
            BOOST_TEST(is_reported([&] { y = permutation(i)(x); }));
            BOOST_TEST(is_reported([&] { y = permutation(i)(x + x); }));
            BOOST_TEST(is_reported([&] { y = raw_pointer(x)[i] + *(raw_pointer(x) + 1 + (i - 1)); }));
            BOOST_TEST(is_reported([&] { permutation(i)(x) = -5; }));
            BOOST_TEST(is_reported([&] { vex::eval(atomic_add(&raw_pointer(x)[i], 0)); }));
            BOOST_TEST(is_reported([&] { vex::eval(atomic_add(raw_pointer(x) + i, 0)); }));
            BOOST_TEST(is_reported([&] { y = *vex::make_temp<1>(raw_pointer(x) + i); }));
            BOOST_TEST(
                is_reported([&] { y = *if_else(i != 3, raw_pointer(x) + i, raw_pointer(whole) + i); }));
            BOOST_TEST(throws([&] { vex::Reductor<int>{queues}(permutation(i)(x)); }, {"1000 items"}));
        }
        BOOST_TEST(reports(queues, [&] { permutation(vex::element_index(1000, 1))(x) = -5; }, "1000", 1000));
        BOOST_TEST(holds(whole, before));
    });
}

BOOST_AUTO_TEST_CASE(what_cannot_be_checked_or_ordered_is_refused) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, {1, 2});
    vex::vector<int> y(queues, {3, 4});
    const vex::vector<int> i(queues, {1, 1});
    const auto either = if_else(x > 1, raw_pointer(x), raw_pointer(y));
    BOOST_TEST(throws([&] { y = either[i]; }, {"cannot be checked"}));
    BOOST_TEST(throws([&] { y = *(&x + 1); }, {"cannot be checked"}));
    BOOST_TEST(throws([&] { *if_else(i > 0, &permutation(i)(x), &permutation(i)(y)) += 1; }, {"may repeat"}));
    BOOST_TEST(holds(vex::vector<int>(either[vex::unchecked(i)]), {4, 2}));
}

BOOST_AUTO_TEST_CASE(every_kind_of_wait_reports_once) {
    const queue_list queues = make_queues();
    const vex::vector<int> x(queues, {1, 2, 3});
    vex::vector<int> y(queues, 4);
    const std::vector<std::function<void()>> waits{[&] { download(y); }, [&] { y.map(); },
                                                   [&] { vex::backend::enqueue_marker(queues[0]).wait(); }};
    for (const auto& wait : waits) {
        y = raw_pointer(x)[vex::element_index()];
        BOOST_TEST(throws(wait, {"index 3 ", "3 items"}));
        BOOST_CHECK_NO_THROW(wait());
    }

    const vex::vector<int> none(queues, 0);
    BOOST_TEST(reports(queues, [&] { y = raw_pointer(none)[vex::element_index() * 0]; }, "0", 0));
}

BOOST_AUTO_TEST_CASE(an_index_that_is_not_evaluated_is_not_checked) {
    for_each_layout([](const queue_list& queues) {
        const auto squares = vex::replicate(vex::vector<int>(queues, {0, 1, 4, 9}));
        const vex::vector<int> i(queues, {3, -1, 2, 4, 0});
        const vex::vector<int> found = if_else(i >= 0 && i < 4, squares[i], -1);
        BOOST_TEST(holds(found, {9, -1, 4, -1, 0}));
        BOOST_TEST(reports(queues, [&] { const vex::vector<int> beyond = squares[abs(i)]; }, "4", 4));
    });
}

BOOST_AUTO_TEST_CASE(unchecked_indices_give_the_same_items) {
    const queue_list queues = make_queues();
    const std::vector<int> host = shuffled_places(5000);
    const vex::vector<int> order(queues, host);
    vex::vector<int> inverse(queues, host.size(), 1);
    permutation(vex::unchecked(order))(inverse) += vex::element_index();
    const vex::vector<int> back = raw_pointer(inverse)[vex::unchecked(order)];
    BOOST_TEST(holds(back, tabulate(host.size(), [](std::size_t i) { return static_cast<int>(i) + 1; })));
}

BOOST_AUTO_TEST_CASE(repeated_indices_give_what_a_serial_loop_does) {
    const auto assign = [](auto&& target, const auto& value) { target = value; };
    const auto add = [](auto&& target, const auto& value) { target += value; };
    const auto divide = [](auto&& target, const auto& value) { target /= value; };

    for_each_plan(tuned_shapes(), [&](const queue_list& queues) {
        // One repeat among distinct indices; few items; and few indices into many.
        std::vector<int> one_repeat = shuffled_places(20'000);
        one_repeat.back() = one_repeat[5];
        const std::vector<std::pair<std::size_t, std::vector<int>>> cases{
            {20'000, shuffled_places(20'000)}, {20'000, one_repeat},
            {7, random_places(20'000, 7)},     {5, {2, 2}},
            {1 << 24, {5, 9'000'000, 5}},      {3, {}}};
        for (const auto& [size, places] : cases) {
            BOOST_TEST_INFO_SCOPE(places.size() << " indices into " << size);
            const std::vector<int> items(size, 1 << 30);
            const std::vector<int> values = random_places(places.size(), 1000, 3);
            BOOST_TEST(scatters_serially(queues, items, places, values, assign));
            BOOST_TEST(scatters_serially(queues, items, places, values, add));
            BOOST_TEST(scatters_serially(queues, items, places, std::vector(places.size(), 3), divide));
        }
    });
}

BOOST_AUTO_TEST_CASE(repeated_updates_keep_the_rules_of_their_types) {
    const queue_list queues = make_queues();
    const std::vector<int> places = random_places(600, 3);
    const auto subtract = [](auto&& target, const auto& value) { target -= value; };

    // Bytes add up beyond a byte, and an int drops the fraction at each step.
    BOOST_TEST(
        scatters_serially(queues, std::vector(3, 0), places, std::vector<std::uint8_t>(600, 200), subtract));
    BOOST_TEST(scatters_serially(queues, std::vector(3, 1000), places, std::vector(600, 0.5F), subtract));
    BOOST_TEST(scatters_serially(queues, std::vector<std::complex<float>>(3), places,
                                 std::vector(600, std::complex<float>(1, 2)), subtract));
}

BOOST_AUTO_TEST_CASE(sums_of_reals_through_repeated_indices_repeat) {
    const queue_list queues = make_queues();
    const std::vector<int> host = random_places(200'000, 50);
    const vex::vector<int> places(queues, host);
    const auto deposit = [&] {
        vex::vector<float> grid(queues, 50, 0);
        permutation(places)(grid) += 0.1F;
        return download(grid);
    };
    const std::vector<float> first = deposit();
    for (int cell = 0; cell < 50; ++cell)
        BOOST_TEST(std::abs(first[cell] - 0.1 * static_cast<double>(std::ranges::count(host, cell))) < 0.01);
    for (int run = 0; run < repetitions(10); ++run)
        BOOST_TEST(holds(deposit(), first));
}

BOOST_AUTO_TEST_CASE(every_way_to_name_an_item_twice_is_serial) {
    const queue_list queues = make_queues();
    const vex::vector<int> i(queues, {1, 3, 1, 1});
    const vex::vector<int> values(queues, {10, 20, 30, 40});
    vex::vector<int> x(queues, 4, 0);
    vex::vector<int> y(queues, 4, 0);

    raw_pointer(x)[i] += values;
    BOOST_TEST(holds(x, {0, 80, 0, 20}));
    vex::gslice<2>(0, {2, 2}, {0, 2})(x) += values;
    BOOST_TEST(holds(x, {40, 80, 60, 20}));
    vex::tie(permutation(i)(x), permutation(i)(y)) += std::tie(values, x);
    BOOST_TEST(holds(x, {40, 160, 60, 40}));
    BOOST_TEST(holds(y, {0, 120, 0, 80}));
    vex::eval(++permutation(i)(y));
    BOOST_TEST(holds(y, {0, 123, 0, 81}));

    // An index with an effect is evaluated once.
    vex::vector<int> next(queues, 1, 0);
    const auto fresh = permutation(vex::make_temp<1>(atomic_inc(&permutation(i * 0)(next))));
    vex::tie(fresh(x), fresh(y)) += 1;
    BOOST_TEST(holds(x, {41, 161, 61, 41}));
    BOOST_TEST(holds(y, {1, 124, 1, 82}));
    BOOST_TEST(holds(next, {4}));
}

BOOST_AUTO_TEST_CASE(a_pointer_reads_the_target_as_it_was) {
    const queue_list queues = make_queues();
    constexpr std::size_t size = 300'001;
    const std::vector<int> host = random_places(size, 1000);
    const auto i = vex::element_index();
    vex::vector<int> x(queues, host);

    x = raw_pointer(x)[size - 1 - i];
    BOOST_TEST(holds(x, {host.rbegin(), host.rend()}));

    std::vector<int> sums(size);
    std::partial_sum(host.begin(), host.end(), sums.begin());
    vex::inclusive_scan(raw_pointer(x)[size - 1 - vex::element_index(0, size)], x);
    BOOST_TEST(holds(x, sums));

    // What a function writes beside the target stays.
    VEX_FUNCTION(int, move_up, (int*, p)(std::size_t, k), p[k + 2] = p[k]; return p[1 - k];);
    vex::vector<int> y(queues, {1, 2, 0, 0});
    vex::subrange(y, 0, 2) = move_up(raw_pointer(y), i);
    BOOST_TEST(holds(y, {2, 1, 1, 2}));
}

BOOST_AUTO_TEST_SUITE_END()
