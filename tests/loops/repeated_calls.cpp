// A queue remembers the launches of calls that recur. Each call here comes often enough for that, with other
// data.
#include "support/checks.hpp"
#include "support/matrices.hpp"
#include "support/waits.hpp"

#include <vexil/device_scalar.hpp>
#include <vexil/element_index.hpp>
#include <vexil/reduce.hpp>
#include <vexil/reductor.hpp>

#include <array>
#include <numeric>
#include <random>

using namespace test;

BOOST_AUTO_TEST_SUITE(repeated_calls)

BOOST_AUTO_TEST_CASE(take_their_own_numbers_and_vectors_however_those_coincide) {
    const queue_list queues = make_queues();
    constexpr std::size_t size = 70;
    const host_matrix matrix = banded_matrix(size);
    host_matrix negated = matrix;
    for (double& value : negated.val)
        value = -value;
    const std::array hosts{matrix, negated};
    const std::array matrices{matrix.on(queues), negated.on(queues)};
    const vex::Reductor<double> sum(queues);

    std::mt19937 random(5);
    std::array<std::vector<double>, 3> expected;
    std::array<vex::vector<double>, 3> actual;
    vex::device_scalar<double> total(queues);
    for (int round = 0; round < 300; ++round) {
        for (std::size_t v = 0; v < actual.size() && round % 4 == 0; ++v) {
            expected[v].assign(size, static_cast<double>(random() % 5));
            actual[v].resize(queues, expected[v]);
        }
        const std::size_t to = random() % 3;
        const std::size_t from = random() % 3;
        const double a = static_cast<double>(random() % 2);
        const double b = static_cast<double>(random() % 2);
        const std::size_t first = random() % 2;
        actual[to] = a * actual[from] + b + vex::element_index(first);
        for (std::size_t i = 0; i < size; ++i)
            expected[to][i] = a * expected[from][i] + b + static_cast<double>(first + i);

        const auto& A = matrices[first];
        vex::tie(actual[from], total) = std::tie(A * actual[to], vex::reduce<vex::SUM>(A * actual[to] + a));
        expected[from] = hosts[first] * expected[to];
        const double plain_total = std::accumulate(expected[from].begin(), expected[from].end(), a * size);
        BOOST_TEST_REQUIRE(total.get() == plain_total);
        BOOST_TEST_REQUIRE(sum(actual[from] + b) == plain_total + (b - a) * size);
        BOOST_TEST_REQUIRE(holds(actual[to], expected[to]));
    }
}

BOOST_AUTO_TEST_CASE(are_still_checked) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, 8, 0);
    vex::vector<int> y(queues, 8, 1);
    for (int round = 0; round < 5; ++round)
        x += y;
    y.resize(queues, 4);
    BOOST_TEST(throws([&] { x += y; }, {"8", "4"}));
    y.resize({make_cold_queue()}, 8);
    BOOST_TEST(throws([&] { x += y; }, {"contexts"}));
    BOOST_TEST(holds(x, std::vector<int>(8, 5)));
}

BOOST_AUTO_TEST_SUITE_END()
