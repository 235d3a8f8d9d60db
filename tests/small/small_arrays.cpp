// As small.cpp, for arrays.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/host_arrays.hpp"
#include "support/use_arrays.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(small_arrays)

BOOST_AUTO_TEST_CASE(every_kernel_of_arrays) {
    using enum vex::detail::edge_kind;
    using grid = host_grid<int>;
    const grid a({18, 132},
                 [](const grid_place& at) { return static_cast<int>((at[0] * 37 + at[1] * 11) % 101); });
    const grid weights({2, 2}, [](const grid_place& at) { return static_cast<int>(1 + 2 * at[0] + at[1]); });
    const auto sum = [](const std::vector<int>& run) { return std::reduce(run.begin(), run.end()); };
    const grid row_sums = a.folded({1}, sum);
    const std::vector<grid> expected{
        {a.shape,
         [&](const grid_place& at) {
             return a.beyond({at[0] + 1, at[1]}, wrap, 0) + a.beyond({at[0], at[1] - 1}, fill, 1);
         }},
        {{132, 18}, [&](const grid_place& at) { return a[{at[1], at[0]}]; }},
        a.folded({1},
                 [](const std::vector<int>& run) {
                     return static_cast<int>(std::ranges::max_element(run) - run.begin());
                 }),
        {a.shape, [&](const grid_place& at) { return a[at] - row_sums[at]; }},
        a.folded({0}, sum),
        a.correlated(weights, mirror, 0)};

    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        const auto results = use_arrays({queues, vex::extents[18][132], a.items});
        for (std::size_t n = 0; n < expected.size(); ++n)
            BOOST_TEST(holds(results[n].vec(), expected[n].items));
    });
}

BOOST_AUTO_TEST_SUITE_END()
