// VexCL's interpolation, its shared memory, and folds over all pairs.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexcl/mba.hpp>
#include <vexcl/svm_vector.hpp>

using namespace test;

namespace {

verdict are_close(const std::vector<double>& actual, const std::vector<double>& expected, double tolerance) {
    for (std::size_t i = 0; i < expected.size(); ++i)
        if (!(std::abs(actual.at(i) - expected[i]) <= tolerance))
            return failure("item ", i, " is ", actual[i], ", not ", expected[i]);
    return true;
}

} // namespace

BOOST_AUTO_TEST_SUITE(vexcl_numerics)

BOOST_AUTO_TEST_CASE(a_surface_meets_its_points_and_follows_a_smooth_function_between_them) {
    const auto smooth = [](double x, double y) { return std::sin(3 * x) * y + x; };
    const auto coordinates = [](unsigned seed) {
        std::vector<double> items = random_between<double>(0, 1000, 3000, seed);
        for (double& item : items)
            item /= 1000;
        return items;
    };
    const queue_list queues = make_queues(3);
    const auto x = coordinates(1);
    const auto y = coordinates(2);
    const auto points = tabulate(x.size(), [&](std::size_t i) { return std::array{x[i], 2 * y[i] - 1}; });
    const auto values = tabulate(x.size(), [&](std::size_t i) { return smooth(points[i][0], points[i][1]); });
    const vex::mba<2> dense(queues, {0, -1}, {1, 1}, points, values, {2, 3});

    const vex::vector<double> along(queues, coordinates(3));
    const vex::vector<double> between(dense(0.1 + 0.8 * along, along - 0.5));
    const auto host = download(along);
    BOOST_TEST(are_close(
        download(between),
        tabulate(host.size(), [&](std::size_t i) { return smooth(0.1 + 0.8 * host[i], host[i] - 0.5); }),
        5e-3));

    // The last point is outside the box, and so are the first and the last of those that are asked for.
    const std::vector<std::array<double, 3>> few{
        {0, 0, 0}, {0.5, 0.5, 0.5}, {1, 1, 1}, {0.2, 0.9, 0.1}, {2, 2, 2}};
    const std::vector<double> heights{1, -2, 3, 4, 100};
    const vex::mba<3> sparse(queues, {0, 0, 0}, {1, 1, 1}, few.begin(), few.end(), heights.begin(),
                             {2, 2, 2});
    const vex::vector<double> t(queues, {-7, 0, 0.5, 1, 2});
    BOOST_TEST(are_close(download(vex::vector<double>(sparse(t, t, t))), {1, 1, -2, 3, 3}, 1e-7));

    BOOST_TEST(
        throws([&] { vex::mba<2>(queues, {0, 0}, {1, 1}, points, heights, {2, 2}); }, {"3000 points but 5"}));
    BOOST_TEST(throws([&] { vex::mba<2>(queues, {0, 1}, {1, 1}, points, values, {2, 2}); }, {"axis 1"}));
    BOOST_TEST(
        throws([&] { vex::mba<2>(queues, {0, 0}, {1, 1}, points, values, {1 << 20, 1 << 20}); }, {"2^30"}));
}

BOOST_AUTO_TEST_CASE(shared_memory_has_one_address_on_both_sides) {
    const queue_list queues = make_queues();
    vex::svm_vector<int> x(queues[0], 1000);
    int* const address = x.get();
    {
        const auto items = x.map(vex::backend::MAP_WRITE);
        BOOST_TEST(items.get() == address);
        std::iota(items.get(), items.get() + x.size(), 0);
    }
    x = vex::vector<int>(2 * x);
    x += vex::raw_pointer(x)[999 - vex::element_index()] + vex::element_index();

    const auto items = x.map(vex::backend::MAP_READ);
    BOOST_TEST(x.get() == address);
    BOOST_TEST(holds(std::vector(address, address + 1000),
                     tabulate(1000, [](std::size_t i) { return 1998 + static_cast<int>(i); })));
    BOOST_TEST(vex::svm_vector<int>(queues[0], 0).get() == nullptr);
}

BOOST_AUTO_TEST_CASE(a_temporary_that_is_used_outside_a_fold_keeps_its_value_inside) {
    using vex::extents;
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, {1, 2, 4});
    const vex::vector<int> sources(queues, {1, 10, 100, 1000, 5, 5, 5, 5});
    const auto outer = vex::make_temp<1>(x);

    BOOST_TEST(
        holds(vex::vector<int>(0 * outer + vex::reduce<vex::SUM>(extents[1][3], outer * x, 1)), {7, 14, 28}));
    BOOST_TEST(holds(vex::vector<int>(outer + vex::reduce<vex::MAX>(extents[8], outer * sources, 0)),
                     {1001, 2002, 4004}));
    BOOST_TEST(holds(vex::vector<int>(vex::reduce<vex::SUM>(extents[1][3], outer * x, 1)), {21}));
    BOOST_TEST(throws([&] { x = vex::reduce<vex::SUM>(extents[8], outer * sources, 0); }, {"3 and 8"}));

    x = 0 * outer + vex::reduce<vex::SUM>(extents[1][3], outer * x, 1);
    BOOST_TEST(holds(x, {7, 14, 28}));
}

BOOST_AUTO_TEST_SUITE_END()
