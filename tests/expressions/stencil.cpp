#include "support/checks.hpp"
#include "support/devices.hpp"

#include <vexil/backend/statistics.hpp>
#include <vexil/element_index.hpp>
#include <vexil/multivector.hpp>
#include <vexil/reductor.hpp>
#include <vexil/views/permutation.hpp>
#include <vexil/views/stencil.hpp>
#include <vexil/views/subrange.hpp>

#include <numeric>
#include <random>

using namespace test;

namespace {

// Whole numbers this small add up exactly, in any order.
using reals = std::vector<float>;

reals small_numbers(std::size_t size, unsigned seed = 1) {
    std::mt19937 random(seed);
    reals items(size);
    std::ranges::generate(items, [&] { return static_cast<float>(random() % 19) - 9; });
    return items;
}

reals convolved(const reals& x, const reals& weights, int center) {
    reals y(x.size());
    for (int i = 0; i < std::ssize(x); ++i)
        for (int k = 0; k < std::ssize(weights); ++k)
            y[i] += weights[k] * x[std::clamp(i + k - center, 0, static_cast<int>(x.size()) - 1)];
    return y;
}

void check_in_place(const queue_list& queues, std::size_t size, const reals& weights, int center) {
    BOOST_TEST_INFO_SCOPE(size << " items, " << weights.size() << " weights, center " << center);
    const reals host = small_numbers(size);
    vex::vector<float> x(queues, host);
    x = x * vex::stencil<float>(queues, weights, center);
    BOOST_TEST(holds(x, convolved(host, weights, center)));
}

VEX_STENCIL_OPERATOR_TYPE(forward_difference, float, 3, 0, "return X[2] - X[0];");

} // namespace

BOOST_AUTO_TEST_SUITE(stencil)

BOOST_AUTO_TEST_CASE(products_cross_partitions) {
    for (const queue_list& queues : {make_queues(), make_queues(3), make_weighted_queues({1, 0, 1})}) {
        for (const std::size_t size : {0, 1, 2, 17, 33, 48, 1024, 1027, 70'001}) {
            check_in_place(queues, size, {1, 2, 3, 4, 5}, 1);
            for (const int center : {0, 41, 99})
                check_in_place(queues, size, small_numbers(100, 2), center);
        }
    }
}

BOOST_AUTO_TEST_CASE(tiles_give_the_same_result) {
    const queue_list queues = small_shapes().front().applied_to(make_queues());
    check_in_place(queues, 5003, {1, 2, 3, 4, 5}, 1);
    check_in_place(queues, 5003, small_numbers(20), 7);
}

BOOST_AUTO_TEST_CASE(products_and_operators_fuse_into_one_kernel) {
    const queue_list queues = make_queues();
    const reals host = small_numbers(3000);
    const vex::vector<float> x(queues, host);
    vex::vector<float> y(queues, host);
    const vex::stencil<float> twice(queues, {2}, 0);
    const std::array<double, 3> weights{1, -2, 1};
    const vex::stencil<float> second(queues, weights.begin(), weights.end(), 1);
    VEX_STENCIL_OPERATOR(backward, float, 2, 1, "return X[0] - X[-1];", queues);

    const auto launches = vex::backend::get_statistics(queues[0]).launches;
    y += 2 * (x * second) - twice * x + backward(x) + forward_difference(queues)(x);
    BOOST_TEST(vex::backend::get_statistics(queues[0]).launches == launches + 1);
    BOOST_TEST(holds(y, convolved(host, {1, -5, 2, 1}, 1)));
}

BOOST_AUTO_TEST_CASE(a_source_may_be_a_multivector_an_expression_or_a_sub_range) {
    const queue_list queues = make_queues(2);
    const reals weights{1, 2, 3, 4, 5};
    const vex::stencil<float> s(queues, weights, 1);
    const reals host = small_numbers(600);
    const reals first(host.begin(), host.begin() + 300);
    const reals second(host.begin() + 300, host.end());

    vex::multivector<float, 2> both(queues, host);
    both = both * s;
    BOOST_TEST(holds(both(0), convolved(first, weights, 1)));
    BOOST_TEST(holds(both(1), convolved(second, weights, 1)));

    const vex::vector<float> x(queues, host);
    vex::vector<float> y(queues, 300);
    y = vex::subrange(x, 300, 600) * s;
    BOOST_TEST(holds(y, convolved(second, weights, 1)));
    y = y * s * s;
    BOOST_TEST(holds(y, convolved(convolved(convolved(second, weights, 1), weights, 1), weights, 1)));
}

BOOST_AUTO_TEST_CASE(a_product_may_be_permuted_and_reduced) {
    const queue_list queues = make_queues();
    const reals host = small_numbers(2000);
    const reals expected = convolved(host, {1, 2, 3}, 2);
    const auto product = vex::permutation(vex::element_index(1000, 1000));
    const vex::vector<float> x(queues, host);
    BOOST_TEST(vex::Reductor<float>(queues)(product(x * vex::stencil<float>(queues, {1, 2, 3}, 2))) ==
               std::accumulate(expected.begin() + 1000, expected.end(), 0.0F));
}

BOOST_AUTO_TEST_CASE(bad_stencils_are_refused) {
    const queue_list queues = make_queues(2);
    BOOST_TEST(throws([&] { vex::stencil<float>(queues, {1, 2, 3}, 3); }, {"center is 3", "3 weights"}));
    BOOST_TEST(throws([&] { vex::stencil<float>(queues, reals(), 0); }, {"0 weights"}));

    vex::vector<float> x(queues, 10);
    vex::vector<float> y(queues, 11);
    BOOST_TEST(throws([&] { y = x * vex::stencil<float>(queues, {1, 2}, 0); }, {"11", "10"}));
    BOOST_TEST(throws([&] { x = x * vex::stencil<float>({queues[0]}, {1, 2}, 0); }, {"stencil"}));
}

BOOST_AUTO_TEST_CASE(items_and_weights_promote) {
    const queue_list queues = make_queues(2);
    const vex::vector<double> fractions(queues, {0.25, 0.5});
    BOOST_TEST(holds(vex::vector<double>(fractions * vex::stencil<int>(queues, {-1, 1}, 0)), {0.25, 0.0}));
    const vex::vector<std::uint8_t> bytes(queues, {200, 100});
    BOOST_TEST(holds(vex::vector<int>(vex::stencil<std::uint8_t>(queues, {1, 1}, 0) * bytes), {300, 200}));
}

BOOST_AUTO_TEST_CASE(a_stencil_that_was_moved_from_is_refused) {
    const queue_list queues = make_queues();
    vex::stencil<float> first(queues, {1, 2}, 0);
    const vex::stencil<float> second = std::move(first);
    vex::vector<float> x(queues, {1, 2});
    // NOLINTNEXTLINE(bugprone-use-after-move)
    BOOST_TEST(throws([&] { x = x * first; }, {"moved from"}));
    BOOST_TEST(holds(x, {1, 2}));
}

BOOST_AUTO_TEST_SUITE_END()
