// Results that stay on the devices. Items are small integers, so that any order of addition gives one sum.
#include "support/checks.hpp"
#include "support/items.hpp"
#include "support/matrices.hpp"
#include "support/waits.hpp"

#include <vexil/builtins.hpp>
#include <vexil/compaction.hpp>
#include <vexil/device_scalar.hpp>
#include <vexil/element_index.hpp>
#include <vexil/multi_array.hpp>
#include <vexil/reduce.hpp>
#include <vexil/reduce_by_key.hpp>
#include <vexil/reductor.hpp>

#include <cmath>
#include <numeric>
#include <random>

using namespace test;

namespace {

using real_scalar = vex::device_scalar<double>;

template <class T = double>
std::vector<T> whole_numbers(std::size_t size, unsigned seed = 1) {
    std::mt19937 random(seed);
    std::vector<T> items(size);
    for (T& item : items)
        item = static_cast<T>(static_cast<int>(random() % 19) - 9);
    return items;
}

double dot_of(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

} // namespace

BOOST_AUTO_TEST_SUITE(device_scalars)

BOOST_AUTO_TEST_CASE(a_step_of_a_solver_waits_only_in_get) {
    on_each_layout([](const queue_list& queues) {
        const std::vector<double> host = whole_numbers(30'011);
        const vex::vector<double> r(queues, host);
        const vex::vector<double> q = 4 * r;
        vex::vector<double> x(queues, host.size(), 1.0);
        real_scalar rho(queues);
        real_scalar alpha(queues);
        const auto cost = cost_of(queues, [&] {
            rho = vex::reduce<vex::SUM>(r * r);
            alpha = rho / vex::reduce<vex::SUM>(r * q);
            x += alpha * r;
        });
        BOOST_TEST(cost.waits == 0);
        if (queues.size() == 1) BOOST_TEST(cost.transferred_bytes == 0);
        BOOST_TEST(cost_of(queues, [&] { BOOST_TEST(rho.get() == dot_of(host, host)); }).waits == 1);
        BOOST_TEST(alpha.get() == 0.25);

        std::vector<double> expected = host;
        for (double& item : expected)
            item = 1 + item / 4;
        BOOST_TEST(holds(x, expected));
    });
}

BOOST_AUTO_TEST_CASE(an_update_and_its_norm_read_the_old_items) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            const std::vector<double> old_x = whole_numbers(size, 2);
            std::vector<double> new_r = whole_numbers(size, 3);
            vex::vector<double> x(queues, old_x);
            vex::vector<double> r(queues, new_r);
            real_scalar rho(queues, 7);
            const auto next = r - 2 * x;
            vex::tie(x, rho, r) = std::tie(r, vex::reduce<vex::SUM>(next * next), next);

            BOOST_TEST(holds(x, new_r));
            for (std::size_t i = 0; i < size; ++i)
                new_r[i] -= 2 * old_x[i];
            BOOST_TEST(holds(r, new_r));
            BOOST_TEST(rho.get() == dot_of(new_r, new_r));
        });
    });
}

BOOST_AUTO_TEST_CASE(a_product_is_stored_and_folded_in_one_pass) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        for (const host_matrix& matrix : {banded_matrix(1000), banded_matrix(33), skewed_matrix(700, 700)}) {
            const auto A = matrix.on(queues);
            const std::vector<double> host = whole_numbers(matrix.cols);
            vex::vector<double> p(queues, host);
            vex::vector<double> q;
            real_scalar pq(queues);
            vex::tie(q, pq) = std::tie(A * p, vex::reduce<vex::SUM>(p * (A * p)));
            BOOST_TEST(holds(q, matrix * host));
            BOOST_TEST(pq.get() == dot_of(host, matrix * host));

            vex::tie(p, pq) = std::tie(A * p, vex::reduce<vex::SUM>(p * (A * p)));
            BOOST_TEST(holds(p, matrix * host));
            BOOST_TEST(pq.get() == dot_of(host, matrix * host));
        }
    });
}

BOOST_AUTO_TEST_CASE(fused_calls_and_arithmetic_cost_no_launches_of_their_own) {
    const queue_list queues = make_queues();
    const auto A = banded_matrix(1000).on(queues);
    const vex::vector<double> p(queues, whole_numbers(1000));
    vex::vector<double> q(queues, 1000);
    real_scalar a(queues);
    real_scalar b(queues);
    const std::size_t of_fold = cost_of(queues, [&] { a = vex::reduce<vex::SUM>(p * p); }).launches;
    const auto launches = [&](const std::function<void()>& calls) { return cost_of(queues, calls).launches; };
    BOOST_TEST(launches([&] { vex::tie(q, b) = std::tie(A * p, vex::reduce<vex::SUM>(p * (A * p))); }) <=
               of_fold + (of_fold > 1 ? 1 : 0));
    BOOST_TEST(launches([&] {
                   vex::tie(a, b) = std::tie(vex::reduce<vex::MAX>(p), vex::reduce<vex::SUM>(p * 0 + 1));
               }) == of_fold);

    const auto arithmetic = [&] {
        const real_scalar copy = a;
        a = sqrt(copy) * b;
        std::swap(a, b);
        q = b - a + 0 * p;
    };
    BOOST_TEST(launches(arithmetic) == 1);
    BOOST_TEST(holds(q, std::vector<double>(1000, 2000)));
}

BOOST_AUTO_TEST_CASE(a_formula_rounds_as_if_it_had_been_stored) {
    const queue_list queues = make_queues();
    const double third = 1.0 / 3;
    real_scalar a(queues, third);
    a = a * 1.0;
    const real_scalar product = a * 3.0;
    const vex::vector<double> ones(queues, 100, 1.0);
    BOOST_TEST(holds(vex::vector<double>(product - ones), std::vector<double>(100, 0)));
}

BOOST_AUTO_TEST_CASE(a_recurrence_settles_on_its_kernels) {
    const queue_list queues = make_queues(2);
    vex::device_scalar<int> steps(queues);
    vex::vector<int> sum(queues, 10, 0);
    const auto step = [&] { sum += ++steps; };
    step();
    step();
    const auto cost = cost_of(queues, [&] {
        for (int round = 2; round < 100; ++round)
            step();
    });
    BOOST_TEST(cost.compiles + cost.disk_hits + cost.waits == 0);
    BOOST_TEST(holds(sum, std::vector<int>(10, 5050)));
}

// On one device that is 251 small tiles, so the last block folds two totals in each of its places.
BOOST_AUTO_TEST_CASE(folds_keep_the_order_of_their_items) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        std::vector<affine> maps(192'005);
        for (std::uint32_t i = 0; i < maps.size(); ++i)
            maps[i] = {2 * (i % 77) + 1, i};
        const vex::device_scalar<affine> all = vex::reduce<compose>(vex::vector<affine>(queues, maps));
        BOOST_TEST(all.get() == std::accumulate(maps.begin() + 1, maps.end(), maps.front(), compose()));
    });
}

BOOST_AUTO_TEST_CASE(every_kind_gives_its_result) {
    const queue_list queues = make_queues(2);
    const double nan = std::nan("");
    const vex::vector<double> x(queues, {3, 1, 8, 1, 8, 3});
    const vex::vector<double> holed(queues, {nan, 2, 9, -4, nan, 9});
    BOOST_TEST(real_scalar(vex::reduce<vex::MEAN>(x)).get() == 4);
    BOOST_TEST(real_scalar(vex::reduce<vex::VARIANCE>(x + 1e9)).get() == 52.0 / 6);
    BOOST_TEST(vex::device_scalar<int>(vex::reduce<vex::ARGMAX>(holed)).get() == 2);
    BOOST_TEST(
        real_scalar(vex::reduce<vex::SUM_Kahan>(vex::vector<double>(queues, {1e16, 1, -1e16}))).get() == 1);
    const cl_double2 ends = vex::device_scalar<cl_double2>(vex::reduce<vex::MIN_MAX>(holed)).get();
    BOOST_TEST(holds(std::vector{ends.s[0], ends.s[1]}, {-4, 9}));
    BOOST_TEST(real_scalar(vex::reduce(x, [](auto a, auto b) { return a * b; })).get() == 576);
    BOOST_TEST(vex::device_scalar<bool>(vex::reduce<vex::MAX>(x) / 16).get());
}

BOOST_AUTO_TEST_CASE(sums_are_as_wide_as_their_target) {
    const queue_list queues = make_queues();
    const vex::vector<int> large(queues, 10, 2'000'000'000);
    BOOST_TEST(vex::device_scalar<std::int64_t>(vex::reduce<vex::SUM>(large) + 1).get() == 20'000'000'001);
    const vex::vector<std::uint8_t> bytes(queues, 300, 200);
    BOOST_TEST(vex::device_scalar<int>(vex::reduce<vex::SUM>(bytes)).get() == 60'000);
}

BOOST_AUTO_TEST_CASE(scalars_and_folds_serve_in_any_expression) {
    on_each_layout([](const queue_list& queues) {
        vex::vector<double> x(queues, {1, 3, 4, 8});
        const auto total = vex::reduce<vex::SUM>(x);
        x = x / total + total;
        BOOST_TEST(holds(x, {16.0625, 16.1875, 16.25, 16.5}));

        const real_scalar least = vex::reduce<vex::MIN>(x);
        x = vex::make_function([&](auto item) { return 16 * (item - least); })(x);
        BOOST_TEST(holds(x, {0, 2, 3, 7}));

        vex::multi_array<double, 2> a(queues, vex::extents[2][2], {1, 2, 3, 6});
        a = a - vex::reduce<vex::MEAN>(a);
        BOOST_TEST(holds(a.vec(), {-2, -1, 0, 3}));
        real_scalar highest(queues);
        vex::tie(a, highest) = std::tie(2 * a, vex::reduce<vex::MAX>(2 * a));
        BOOST_TEST(holds(a.vec(), {-4, -2, 0, 6}));
        BOOST_TEST(highest.get() == 6);
        vex::tie(a, highest) = std::tie(vex::transpose(a), vex::reduce<vex::MAX>(a - vex::transpose(a)));
        BOOST_TEST(holds(a.vec(), {-4, 0, -2, 6}));
        BOOST_TEST(highest.get() == 2);
    });
}

BOOST_AUTO_TEST_CASE(counts_stay_on_the_devices) {
    on_each_layout([](const queue_list& queues) {
        const std::vector<int> host = whole_numbers<int>(5003);
        vex::vector<int> x(queues, host);
        vex::vector<int> kept(queues, host.size(), -1);
        vex::device_scalar<std::size_t> count(queues);
        BOOST_TEST(cost_of(queues, [&] { vex::copy_if_into(x, x > 0, kept, count); }).waits == 0);
        std::vector<int> expected(host.size(), -1);
        const auto end = std::ranges::copy_if(host, expected.begin(), [](int item) { return item > 0; }).out;
        BOOST_TEST(count.get() == static_cast<std::size_t>(end - expected.begin()));
        BOOST_TEST(holds(kept, expected));

        vex::copy_if_into(x, x > 0, x, count);
        std::copy(host.begin() + (end - expected.begin()), host.end(), end);
        BOOST_TEST(holds(x, expected));

        const vex::vector<int> keys(queues, {4, 4, 1, 1, 1, 7, 4});
        vex::vector<int> run_keys(queues, 5, 0);
        vex::vector<int> totals(queues, 5, 0);
        vex::reduce_by_key_into(keys, keys, run_keys, totals, count);
        BOOST_TEST(count.get() == 4);
        BOOST_TEST(holds(run_keys, {4, 1, 7, 4, 0}));
        BOOST_TEST(holds(totals, {8, 3, 7, 4, 0}));

        const auto overflow = [&] {
            vex::copy_if_into(keys, keys > 0, totals, count);
            count.get();
        };
        BOOST_TEST(throws(overflow, {"7 results", "only 5 items"}));
        BOOST_TEST(count.get() == 7);
    });
}

BOOST_AUTO_TEST_CASE(mistakes_throw_and_change_nothing) {
    const queue_list queues = make_queues(2);
    vex::vector<double> x(queues, 8, 1.0);
    real_scalar a(queues, 5);
    BOOST_TEST(throws([&] { a = x; }, {"device_scalar", "8"}));
    BOOST_TEST(throws([&] { a = vex::reduce<vex::SUM>(x * vex::vector<double>(queues, 3)); }, {"8", "3"}));
    const vex::vector<affine> none(queues, 0);
    BOOST_TEST(throws([&] { vex::device_scalar<affine>(vex::reduce<compose>(none)).get(); }, {"no items"}));
    BOOST_TEST(a.get() == 5);

    const queue_list first{queues.front()};
    const real_scalar elsewhere = vex::reduce<vex::SUM>(vex::vector<double>(first, 3, 1.0));
    BOOST_TEST(throws([&] { x = elsewhere; }, {"device_scalar", "context"}));
    BOOST_TEST(holds(x, std::vector<double>(8, 1)));

    const real_scalar moved = std::move(a);
    BOOST_TEST(throws([&] { a.get(); }, {"moved from"})); // NOLINT(bugprone-use-after-move)
    a = moved;
    BOOST_TEST(a.get() == 5);
}

BOOST_AUTO_TEST_SUITE_END()
