// Scans and sorts along an axis, joining, and printing.
#include "support/products.hpp"

#include <vexil/vexil.hpp>

#include <algorithm>
#include <iomanip>
#include <numeric>
#include <sstream>

namespace test::of_whole_arrays {

using vex::_, vex::extents, vex::range;

namespace {

using three_extents = std::array<std::size_t, 3>;

/// The items, after `change` has been applied to each line along the axis.
template <class T, class Change>
std::vector<T> with_lines_changed(std::vector<T> items, const three_extents& shape, std::size_t axis,
                                  Change change) {
    const std::size_t stride =
        std::accumulate(shape.begin() + axis + 1, shape.end(), std::size_t{1}, std::multiplies());
    for (std::size_t first = 0; first < items.size(); ++first) {
        if (first / stride % shape[axis] != 0) continue;
        std::vector<T> line = tabulate(shape[axis], [&](std::size_t k) { return items[first + k * stride]; });
        change(line);
        for (std::size_t k = 0; k < line.size(); ++k)
            items[first + k * stride] = line[k];
    }
    return items;
}

template <class Check>
void for_each_line_shape(const Check& check) {
    for_each_layout({plan{}}, [&](const queue_list& queues) {
        for (const three_extents& shape : {three_extents{7, 300, 5}, {600, 2, 30}, {1, 50, 1}, {4, 0, 3}})
            for (std::size_t axis = 0; axis < 3; ++axis)
                check(queues, shape, axis);
    });
}

template <class E>
std::string printed_array(const E& items) {
    std::ostringstream text;
    text << std::setprecision(3) << items;
    return text.str();
}

} // namespace

BOOST_AUTO_TEST_SUITE(array_lines)

BOOST_AUTO_TEST_CASE(scans_fold_each_line_in_order) {
    for_each_line_shape([](const queue_list& queues, const three_extents& shape, std::size_t axis) {
        const std::vector<affine> maps = random_maps(shape[0] * shape[1] * shape[2]);
        vex::multi_array<affine, 3> a(queues, shape, maps);
        const vex::multi_array<affine, 3> through = vex::inclusive_scan(a, axis, compose{});
        BOOST_TEST(holds(through.vec(), with_lines_changed(maps, shape, axis, [](auto& line) {
                             std::partial_sum(line.begin(), line.end(), line.begin(), compose{});
                         })));
        vex::exclusive_scan(a, a, axis, first_map, compose{});
        BOOST_TEST(holds(a.vec(), with_lines_changed(maps, shape, axis, [](auto& line) {
                             affine sum = first_map;
                             for (affine& item : line)
                                 item = std::exchange(sum, compose{}(sum, item));
                         })));
    });
}

BOOST_AUTO_TEST_CASE(narrow_sums_do_not_wrap) {
    const vex::multi_array<std::uint8_t, 2> bytes(make_queues(), extents[2][2], {200, 100, 200, 50});
    vex::vector<int> sums = vex::inclusive_scan(bytes, -1);
    BOOST_TEST(holds(sums, {200, 300, 200, 250}));
    const vex::multi_array<int, 2> large(make_queues(), extents[2][2], 2'000'000'000);
    BOOST_TEST(
        holds(vex::vector<std::int64_t>(vex::exclusive_scan(large, 0, -1) + vex::inclusive_scan(large, 1)),
              {1'999'999'999, 3'999'999'999, 3'999'999'999, 5'999'999'999}));
    BOOST_TEST(throws([&] { sums = vex::inclusive_scan(bytes, 2); }, {"inclusive_scan", "no axis 2"}));
}

BOOST_AUTO_TEST_CASE(sorts_order_each_line_stably) {
    for_each_line_shape([](const queue_list& queues, const three_extents& shape, std::size_t axis) {
        auto a = small_array<int>(queues, shape);
        const std::vector<int> keys = items_of(a);
        const vex::multi_array<int, 3> places = vex::argsort(a, axis);
        BOOST_TEST(holds(places.vec(), with_lines_changed(keys, shape, axis, [](std::vector<int>& line) {
                             std::vector<int> order(line.size());
                             std::iota(order.begin(), order.end(), 0);
                             std::ranges::stable_sort(order, {}, [&](int place) { return line[place]; });
                             line = order;
                         })));

        vex::multi_array<int, 3> values(queues, shape);
        values = vex::axis_index(axis);
        vex::sort_by_key(a, values, axis);
        BOOST_TEST(holds(a.vec(), with_lines_changed(keys, shape, axis, std::ranges::sort)));
        BOOST_TEST(holds(values.vec(), items_of(places)));
    });
}

BOOST_AUTO_TEST_CASE(a_view_is_sorted_where_it_lies) {
    vex::multi_array<int, 2> a(make_queues(), extents[2][4], {0, 1, 3, 2, 9, 4, 5, 6});
    vex::sort(a(_, range(1, 4)), 1, vex::greater<>());
    BOOST_TEST(holds(a.vec(), {0, 3, 2, 1, 9, 6, 5, 4}));
    BOOST_TEST(throws([&] { vex::sort_by_key(a, vex::transpose(a), 0); }, {"(2, 4)", "(4, 2)"}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(whole_arrays)

BOOST_AUTO_TEST_CASE(parts_are_joined_along_any_axis) {
    for_each_layout({plan{}}, [](const queue_list& queues) {
        vex::multi_array<int, 2> a(queues, extents[2][2], {1, 2, 3, 4});
        const vex::multi_array<int, 2> row(queues, extents[1][2], {5, 6});
        const vex::multi_array<int, 2> none(queues, extents[0][2]);
        const vex::multi_array<int, 2> tall = vex::concatenate(row, none, a);
        BOOST_TEST(holds(tall.vec(), {5, 6, 1, 2, 3, 4}));
        const vex::multi_array<double, 2> wide = vex::concatenate(a, vex::transpose(row) / 2.0, -1);
        BOOST_TEST(holds(wide.vec(), {1, 2, 2.5, 3, 4, 3}));
        const vex::multi_array<int, 3> pairs = vex::stack(std::vector{a, a}, 2);
        BOOST_TEST(holds(pairs.vec(), {1, 1, 2, 2, 3, 3, 4, 4}));

        a = vex::stack(a(1), a(0));
        BOOST_TEST(holds(a.vec(), {3, 4, 1, 2}));
        BOOST_TEST(
            throws([&] { a = vex::concatenate(a, row, 1); }, {"concatenate", "(2, 2)", "(1, 2)", "axis 1"}));
        BOOST_TEST(throws([&] { a = vex::stack(a, row); }, {"stack", "(2, 2)", "(1, 2)"}));
    });
}

BOOST_AUTO_TEST_CASE(arrays_print_as_in_numpy) {
    const queue_list queues = make_queues(2);
    const vex::multi_array<double, 2> a(queues, extents[2][2], {1, -2.5, 1.0 / 3, 40});
    BOOST_TEST(printed_array(a) == "[[    1  -2.5]\n [0.333    40]]");
    BOOST_TEST(printed_array(a(1) * 3) == "[  1 120]");
    BOOST_TEST(printed_array(vex::multi_array<char, 3>(queues, extents[2][1][2], {1, 2, 3, 4})) ==
               "[[[1 2]]\n\n [[3 4]]]");
    BOOST_TEST(printed_array(vex::multi_array<vex::float16, 1>(queues, extents[2], 0.5)) == "[0.5 0.5]");
    BOOST_TEST(printed_array(vex::multi_array<int, 2>(queues, extents[3][0])) == "[]");

    const vex::multi_array<int, 2> large(queues, extents[2][501],
                                         tabulate(1'002, [](std::size_t i) { return static_cast<int>(i); }));
    BOOST_TEST(printed_array(large) ==
               "[[   0    1    2 ...  498  499  500]\n [ 501  502  503 ...  999 1000 1001]]");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace test::of_whole_arrays
