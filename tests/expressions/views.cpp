// eval, tags, temporaries, pointers, slices, reshape and folds along axes.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "terms/operand.hpp"

#include <vexil/builtins.hpp>
#include <vexil/complex.hpp>
#include <vexil/element_index.hpp>
#include <vexil/eval.hpp>
#include <vexil/multivector.hpp>
#include <vexil/views/permutation.hpp>
#include <vexil/views/reduce_axes.hpp>
#include <vexil/views/subrange.hpp>
#include <vexil/views/tag.hpp>

#include <cmath>
#include <limits>
#include <random>

using namespace test;
using vex::_;
using vex::extents;
using vex::range;

namespace {

using ints = std::vector<int>;

/// Item i is `item(i)`.
template <class Item>
ints ints_of(std::size_t size, Item item) {
    ints items(size);
    for (std::size_t i = 0; i < size; ++i)
        items[i] = static_cast<int>(item(static_cast<int>(i)));
    return items;
}

ints counting(std::size_t size) {
    return ints_of(size, std::identity());
}

/// Returns `value`, and counts the call.
VEX_FUNCTION(int, counted, (int*, calls)(int, value), ++*calls; return value;);

} // namespace

BOOST_AUTO_TEST_SUITE(views)

BOOST_AUTO_TEST_CASE(eval_has_each_effect_once) {
    VEX_FUNCTION(void, add_to, (int*, item)(std::size_t, amount), *item += amount;);
    const queue_list queues = make_weighted_queues({1, 0, 1});
    vex::vector<int> x(queues, ints(70'001, 1));
    vex::eval(add_to(&x, vex::element_index()));
    vex::eval(add_to(&x, vex::element_index()), queues, x.partition());
    BOOST_TEST(holds(x, ints_of(x.size(), [](int i) { return 1 + 2 * i; })));

    BOOST_TEST(throws([&] { vex::eval(++x, queues, {0, 70'001}); }, {"2 offsets", "3 queues"}));
    BOOST_TEST(throws([&] { vex::eval(++x, queues, {0, 1, 2, 70'001}); }, {"partitioned differently"}));
    BOOST_TEST(throws([&] { vex::eval(++x, queues, {0, 1, 2, 3}); }, {"70001", "3 in the partition"}));
    BOOST_TEST(throws([&] { vex::Reductor<int>{queues}(atomic_add(&x, 1)); }, {"atomic"}));
}

BOOST_AUTO_TEST_CASE(tags_share_a_parameter_only_where_the_data_is_equal) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, counting(1000));
    const vex::vector<int> y(queues, ints(1000, 7));
    const auto sum = [&](const vex::vector<int>& other, int factor) {
        const auto i = vex::tag<3>(vex::element_index());
        return vex::tag<1>(x) * vex::tag<2>(2) + vex::tag<1>(other) * vex::tag<2>(factor) + i + i;
    };
    const auto repeats = [](const auto& value) {
        const auto operands = vex::detail::lower(value).operands;
        return std::ranges::count_if(operands, [&](const vex::detail::operand& bound) {
            return std::any_of(operands.data(), &bound,
                               [&](const auto& earlier) { return earlier.is_same_as(bound); });
        });
    };
    BOOST_TEST(repeats(sum(x, 2)) == 3);
    BOOST_TEST(repeats(sum(y, 3)) == 1);

    vex::tag<1>(x) = sum(x, 2);
    BOOST_TEST(holds(x, ints_of(1000, [](int i) { return 6 * i; })));
    vex::tag<1>(x) = sum(y, 3);
    BOOST_TEST(holds(x, ints_of(1000, [](int i) { return 14 * i + 21; })));
}

BOOST_AUTO_TEST_CASE(a_temporary_is_evaluated_once_per_item) {
    const queue_list queues = make_queues();
    constexpr int size = 3001;
    const vex::vector<int> x(queues, counting(size));
    vex::vector<int> calls(queues, ints(size));
    vex::vector<int> permuted_calls(queues, ints(size));
    vex::vector<int> index_calls(queues, ints(size));
    vex::vector<int> a;
    vex::vector<int> b;
    vex::vector<int> c;
    vex::vector<int> d;

    const auto t = vex::make_temp<1>(counted(&calls, x + 1));
    const auto half = vex::make_temp<2, float>(t + t + t) / 2;
    const auto u = vex::make_temp<1>(counted(&permuted_calls, x + 1));
    const auto last_first = size - 1 - vex::element_index();
    vex::tie(a, b, c, d) = std::tie(t * t, 2 * (half + half), vex::permutation(last_first)(u + u),
                                    vex::permutation(counted(&index_calls, last_first))(x + x));

    BOOST_TEST(holds(a, ints_of(size, [](int i) { return (i + 1) * (i + 1); })));
    BOOST_TEST(holds(b, ints_of(size, [](int i) { return 6 * (i + 1); })));
    BOOST_TEST(holds(c, ints_of(size, [](int i) { return 2 * (size - i); })));
    BOOST_TEST(holds(d, ints_of(size, [](int i) { return 2 * (size - 1 - i); })));
    BOOST_TEST(holds(calls, ints(size, 1)));
    BOOST_TEST(holds(permuted_calls, ints(size, 1)));
    BOOST_TEST(holds(index_calls, ints(size, 1)));

    const auto parity = vex::make_temp<1>(x % 2);
    BOOST_TEST(vex::Reductor<int>(queues)(parity + parity) == size - 1);
}

BOOST_AUTO_TEST_CASE(each_component_has_its_own_temporary) {
    vex::multivector<int, 2> x(make_queues(), counting(200));
    const auto t = vex::make_temp<1>(vex::tag<1>(x) + 1);
    x = t * t + vex::tag<1>(x);
    BOOST_TEST(holds(x(0), ints_of(100, [](int i) { return (i + 1) * (i + 1) + i; })));
    BOOST_TEST(holds(x(1), ints_of(100, [](int i) { return (i + 101) * (i + 101) + i + 100; })));
}

BOOST_AUTO_TEST_CASE(an_expression_tells_its_queues_and_size) {
    const queue_list queues = make_queues(2);
    const vex::vector<int> x(queues, 100);
    const vex::vector<int> y({queues[1]}, 12);
    using properties = std::tuple<queue_list, std::size_t>;
    BOOST_TEST((vex::expression_properties(2 * x) == properties(queues, 100)));
    BOOST_TEST((vex::expression_properties(std::make_tuple(1, x + 1)) == properties(queues, 100)));
    BOOST_TEST((vex::expression_properties(vex::multivector<int, 2>(queues, 9)) == properties(queues, 9)));
    BOOST_TEST((vex::expression_properties(vex::element_index(0, 5)) == properties(queue_list(), 5)));
    BOOST_TEST(
        (vex::expression_properties(vex::slicer<2>(extents[3][4])[1](y)) == properties({queues[1]}, 4)));
}

BOOST_AUTO_TEST_CASE(pointers_are_read_and_stored_through) {
    VEX_FUNCTION(int, look_up, (vex::constant_ptr<int>, table)(std::size_t, at), return table[at];);
    const queue_list queues = make_queues();
    const vex::vector<int> table(queues, counting(64));
    vex::vector<int> a(queues, 100);
    vex::vector<int> b(queues, 100);
    vex::vector<int> c(queues, 100);

    const auto i = vex::element_index(0, 100);
    const auto upper_half = vex::constant_pointer(vex::subrange(table, 32, 64));
    vex::tie(vex::raw_pointer(a)[99 - i], *(vex::raw_pointer(b) + i), c) = std::tie(
        upper_half[i % 32], look_up(upper_half, i % 8), vex::permutation(i % 64)(vex::constant(table)));
    BOOST_TEST(holds(a, ints_of(100, [](int k) { return 32 + (99 - k) % 32; })));
    BOOST_TEST(holds(b, ints_of(100, [](int k) { return 32 + k % 8; })));
    BOOST_TEST(holds(c, ints_of(100, [](int k) { return k % 64; })));
}

BOOST_AUTO_TEST_CASE(every_spelling_of_a_slice_picks_the_same_items) {
    const vex::vector<int> x(make_queues(), counting(24));
    const auto picks = [&](const vex::gslice<2>& slice, const ints& items) {
        return holds(vex::vector<int>(slice(x)), items);
    };
    const std::size_t shape[] = {4, 6};
    const std::size_t two = 2;
    const std::array lengths{2, 3};
    const std::array<std::ptrdiff_t, 2> strides{12, -2};
    const vex::slicer<2> s(shape);
    BOOST_TEST((s.dim == vex::slicer<2>(std::array{4, 6}).dim && s.stride[0] == 6U && s.stride[1] == 1U));

    const ints expected{11, 9, 7, 23, 21, 19};
    BOOST_TEST(picks(s[range(1, 2, 4)][range(5, -2, 0)], expected));
    BOOST_TEST(picks(s(vex::indices[range(1, 2, 5)][range(5, -2, -1)]), expected));
    BOOST_TEST(picks(vex::gslice<2>(11, {2, 3}, {12, -2}), expected));
    BOOST_TEST(picks(vex::gslice<2>(11, {two, 3}, strides), expected));
    BOOST_TEST(picks(vex::gslice<2>(11, lengths, strides.data()), expected));
    BOOST_TEST(picks(s[2], {12, 13, 14, 15, 16, 17}));
    BOOST_TEST(picks(s[_][two], {2, 8, 14, 20}));
    BOOST_TEST(picks(s[range()][range(3, 3)], {}));
}

BOOST_AUTO_TEST_CASE(slices_of_one_vector_are_read_before_they_are_written) {
    const queue_list queues = make_queues();
    const vex::slicer<2> s(extents[50][60]);
    std::mt19937 random(1);
    const auto pick = [&](int length, int size) {
        const int stride = 1 + static_cast<int>(random() % (size / length));
        const int low = static_cast<int>(random() % (size - (length - 1) * stride));
        const int high = low + (length - 1) * stride;
        return random() % 2 == 0 ? range(low, stride, high + 1) : range(high, -stride, low - 1);
    };
    for (int round = 0; round < 200; ++round) {
        const int rows = round % 3 == 0 ? 1 : 1 + static_cast<int>(random() % 50);
        const int columns = round % 3 == 1 ? 1 : 1 + static_cast<int>(random() % 60);
        const std::array to{pick(rows, 50), pick(columns, 60)};
        const std::array from{pick(rows, 50), pick(columns, 60)};
        const auto item = [](const std::array<range, 2>& at, int row, int column) {
            return static_cast<int>((at[0].start + row * at[0].stride) * 60 + at[1].start +
                                    column * at[1].stride);
        };
        ints expected = counting(3000);
        for (int k = 0; k < rows * columns; ++k)
            expected[item(to, k / columns, k % columns)] += item(from, k / columns, k % columns);

        vex::vector<int> x(queues, counting(3000));
        s[to[0]][to[1]](x) += s[from[0]][from[1]](x);
        BOOST_TEST_REQUIRE(holds(x, expected));
    }
}

BOOST_AUTO_TEST_CASE(views_nest_and_are_assigned_together) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, counting(6000));
    x = vex::reshape(x, extents[100][60], extents[1][0]);
    BOOST_TEST(holds(x, ints_of(6000, [](int i) { return i % 60 * 100 + i / 60; })));

    vex::vector<int> y(queues, counting(12));
    const vex::slicer<2> s(extents[3][4]);
    const vex::gslice<1> reversed(3, {4}, {-1});
    const auto tagged = vex::tag<1>(y);
    vex::tie(reversed(s[0](y)), s[2](y)) =
        std::tie(s[1](tagged) + s[2](tagged), s[0](10 * y + vex::element_index()));
    BOOST_TEST(holds(y, {18, 16, 14, 12, 4, 5, 6, 7, 0, 11, 22, 33}));

    s[_][0](y) = s[1][range(1, 4)](y);
    BOOST_TEST(holds(y, {5, 16, 14, 12, 6, 5, 6, 7, 7, 11, 22, 33}));
}

BOOST_AUTO_TEST_CASE(bad_slices_are_refused) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, 12);
    vex::vector<int> y(queues, 5);
    const vex::slicer<2> s(extents[3][4]);
    BOOST_TEST(throws([&] { s[3]; }, {"range(3, 1, 4)", "axis 0", "3 items"}));
    BOOST_TEST(throws([&] { s[0][range(2, -1, -2)]; }, {"range(2, -1, -2)", "axis 1"}));
    BOOST_TEST(throws([&] { s[range(0, 0, 2)]; }, {"stride of 0"}));
    BOOST_TEST(throws([&] { vex::gslice<2>(0, {2}, {1, 1}); }, {"1 values for 2 axes"}));
    BOOST_TEST(throws([&] { vex::gslice<1>(1, {3}, {-1})(x); }, {"item -1"}));
    BOOST_TEST(throws([&] { vex::gslice<1>(0, {-1}, {4})(x); }, {"too many"}));
    BOOST_TEST(throws([&] { s[2](y); }, {"item 11", "only 5"}));
    BOOST_TEST(throws([&] { y = s[0](x); }, {"5 items", "4 in"}));
    BOOST_TEST(throws([&] { y = s[range(0, 0)](x); }, {"5 items", "0 in"}));
    BOOST_TEST(throws([&] { s[0](x) = s[0](x + y); }, {"12 and 5"}));
    BOOST_TEST(throws([&] { y = vex::permutation(y)(s[0](x) + x); }, {"4 and 12"}));
    BOOST_TEST(throws([&] { vex::reduce<vex::SUM>(s[_], x, 2); }, {"no axis 2 among 2"}));
    BOOST_TEST(throws([&] { vex::reshape(x, extents[3][4], extents[1][1]); }, {"axis 1 is named twice"}));
    BOOST_TEST(throws([&] { y = vex::reduce<vex::SUM>(extents[5][3], 2 * x, 1); }, {"item 14", "only 12"}));

    vex::vector<int> spread(make_queues(2), 12);
    BOOST_TEST(throws([&] { vex::eval(++s[0](spread)); }, {"one device"}));

    const auto stale = s[2](x);
    x.resize(queues, 8);
    BOOST_TEST(throws([&] { stale = 1; }, {"item 11", "only 8"}));
}

BOOST_AUTO_TEST_CASE(the_indices_of_a_permutation_are_checked_on_request) {
    const vex::vector<int> x(make_queues(), 12);
    const auto i = vex::element_index(0, 12);
    vex::permutation<decltype(i + 0), true>(i + 0)(x);
    BOOST_TEST(throws([&] { vex::permutation<decltype(i + 1), true>(i + 1)(x); }, {"is 12", "has 12 items"}));
}

BOOST_AUTO_TEST_CASE(axes_are_folded) {
    const queue_list queues = make_queues();
    const ints host = ints_of(std::size_t{6} * 70 * 6, [](int i) { return i * 37 % 101 - 50; });
    const vex::vector<int> x(queues, host);
    ints sums(6);
    ints last_sums(6);
    ints lows(6, 100);
    ints widest(6, 0);
    for (int row = 0; row < 6 * 70; ++row) {
        int row_sum = 0;
        for (int k = 0; k < 6; ++k) {
            const int item = host[row * 6 + k];
            sums[row / 70] += item;
            if (row / 70 == 5) last_sums[5 - k] += item;
            lows[k] = std::min(lows[k], item);
            row_sum += std::abs(item);
        }
        widest[row / 70] = std::max(widest[row / 70], row_sum);
    }

    const vex::slicer<3> s(extents[6][70][6]);
    const auto t = vex::make_temp<1>(abs(x));
    std::array<vex::vector<int>, 4> results;
    vex::tie(results[0], results[1], results[2], results[3]) =
        std::tie(vex::reduce<vex::SUM>(extents[6][70][6], x, extents[2][1]),
                 vex::reduce<vex::SUM>(s[5][_][range(5, -1, -1)](x), 1),
                 vex::reduce<vex::MIN>(s[_](x), std::array{0, 1}),
                 vex::reduce<vex::MAX>(extents[6][70], vex::reduce<vex::SUM>(s[_], 2 * t - t, 2), 1));
    BOOST_TEST(holds(results[0], sums));
    BOOST_TEST(holds(results[1], last_sums));
    BOOST_TEST(holds(results[2], lows));
    BOOST_TEST(holds(results[3], widest));
}

BOOST_AUTO_TEST_CASE(a_matrix_is_squared_in_place) {
    constexpr int n = 37;
    const ints host = ints_of(std::size_t{n} * n, [](int i) { return i % 11; });
    vex::vector<int> a(make_queues(), host);
    const auto cube = extents[n][n][n];
    a = vex::reduce<vex::SUM>(cube,
                              vex::reshape(a, cube, extents[0][1]) * vex::reshape(a, cube, extents[1][2]), 1);
    BOOST_TEST(holds(a, ints_of(host.size(), [&](int i) {
                         int sum = 0;
                         for (int k = 0; k < n; ++k)
                             sum += host[i / n * n + k] * host[k * n + i % n];
                         return sum;
                     })));
}

BOOST_AUTO_TEST_CASE(folds_of_reals_skip_nans_and_round_little) {
    const auto sum_and_max = [queues = make_queues()](const std::vector<float>& host) {
        const vex::vector<float> x(queues, host);
        vex::vector<float> sum;
        vex::vector<float> max;
        vex::tie(sum, max) = std::tie(vex::reduce<vex::SUM>(extents[x.size()], x, 0),
                                      vex::reduce<vex::MAX>(extents[x.size()], x, 0));
        return std::pair<float, float>(sum[0], max[0]);
    };
    using limits = std::numeric_limits<float>;
    BOOST_TEST(std::abs(sum_and_max(std::vector(3'000'000, 0.1F)).first - 3e5F) < 3);
    BOOST_TEST(sum_and_max({limits::quiet_NaN(), -limits::infinity()}).second == -limits::infinity());
    BOOST_TEST(std::isnan(sum_and_max({limits::quiet_NaN()}).second));
    BOOST_TEST((sum_and_max({}) == std::pair(0.0F, limits::lowest())));
}

BOOST_AUTO_TEST_CASE(sums_keep_their_digits_however_the_axes_divide_them) {
    const queue_list queues = make_queues();
    constexpr std::size_t count = 20'000'000;
    const vex::vector<float> ones(queues, count, 1);
    for (const std::size_t columns : {std::size_t{1}, std::size_t{2}, count}) {
        const vex::vector<float> sum =
            vex::reduce<vex::SUM>(extents[count / columns][columns], ones, extents[0][1]);
        BOOST_TEST(holds(sum, {2e7F}));
    }
}

BOOST_AUTO_TEST_CASE(sums_are_as_wide_as_their_output) {
    const queue_list queues = make_queues();
    const auto row = extents[1][2];
    const vex::vector<std::uint8_t> bytes(queues, {200, 100});
    BOOST_TEST(holds(vex::vector<int>(vex::reduce<vex::SUM>(row, bytes, 1)), {300}));

    const vex::vector<int> large(queues, {2'000'000'000, 2'000'000'001});
    BOOST_TEST(holds(vex::vector<double>(vex::reduce<vex::SUM>(row, large, 1) / 2), {2e9}));

    const vex::vector<float> floats(queues, {0x1p24F, 1});
    vex::vector<double> sum(queues, 1, 0.5);
    sum += vex::reduce<vex::SUM>(row, floats, 1) + fmax(vex::reduce<vex::SUM>(row, -floats, 1), 0.0F);
    BOOST_TEST(holds(sum, {0x1p24 + 1.5}));

    const vex::vector<std::complex<float>> pairs(queues, {{0x1p24F, 0}, {1, 1}});
    BOOST_TEST(
        holds(vex::vector<std::complex<double>>(vex::reduce<vex::SUM>(row, pairs, 1)), {{0x1p24 + 1, 1}}));
}

BOOST_AUTO_TEST_CASE(sums_keep_their_width_through_views_temporaries_and_built_ins) {
    const queue_list queues = make_queues();
    const vex::vector<int> large(queues, 8, 2'000'000'000);
    const vex::vector<int> zeros(queues, 2, 0);
    const auto sums = vex::reduce<vex::SUM>(extents[2][4], large, 1);
    const vex::slicer<1> whole(extents[2]);
    const auto stored = [&](const auto& store) {
        vex::vector<double> target(queues, 2, 0);
        store(target);
        return target;
    };
    BOOST_TEST(holds(stored([&](auto& y) { whole[vex::_](y) += sums; }), {8e9, 8e9}));
    BOOST_TEST(holds(stored([&](auto& y) { vex::permutation(zeros)(y) += sums; }), {16e9, 0}));
    BOOST_TEST(holds(stored([&](auto& y) { y = vex::permutation(zeros)(sums); }), {8e9, 8e9}));
    BOOST_TEST(holds(stored([&](auto& y) { y = vex::make_temp<1>(sums); }), {8e9, 8e9}));
    BOOST_TEST(holds(stored([&](auto& y) { y = fabs(sums * 1.0); }), {8e9, 8e9}));
    BOOST_TEST(holds(stored([&](auto& y) { y = max(sums, 1); }), {8e9, 8e9}));
}

BOOST_AUTO_TEST_CASE(a_range_must_step_towards_its_end) {
    const vex::slicer<1> line(extents[10]);
    BOOST_TEST(throws([&] { line[range(5, 2)]; }, {"range(5, 1, 2)", "negative stride"}));
    BOOST_TEST(throws([&] { line[range(2, -1, 4)]; }, {"positive stride"}));
}

BOOST_AUTO_TEST_SUITE_END()
