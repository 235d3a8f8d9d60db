// multi_array, as its users write it. algorithms/random_arrays.cpp tries the engine on random programs.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/host_arrays.hpp"

#include <vexil/vexil.hpp>

#include <cmath>
#include <limits>

namespace test::of_arrays {
namespace {

using vex::_, vex::extents, vex::range, vex::keep_axes, vex::new_axis;
using matrix = vex::multi_array<int, 2>;
using floats = vex::multi_array<float, 2>;
using int_list = std::vector<int>;

template <class T>
host_grid<T> patterned(const grid_shape& shape) {
    unsigned state = 1;
    return {shape,
            [&](const grid_place&) { return static_cast<T>((state = state * 1664525 + 1013904223) >> 27); }};
}

matrix counting_matrix(const queue_list& queues, std::size_t rows, std::size_t columns) {
    matrix a(queues, extents[rows][columns]);
    a = vex::element_index();
    return a;
}

template <class T, class Expected>
verdict is_close(const vex::vector<T>& actual, const std::vector<Expected>& expected, double tolerance) {
    const std::vector<T> found = download(actual);
    if (found.size() != expected.size())
        return failure("there are ", found.size(), " items, not ", expected.size());
    for (std::size_t i = 0; i < found.size(); ++i)
        if (!(std::abs(found[i] - expected[i]) <= tolerance * std::abs(expected[i])))
            return failure("item ", i, " is ", found[i], ", not ", expected[i]);
    return true;
}

double sum_of(const std::vector<float>& run) {
    return std::accumulate(run.begin(), run.end(), 0.0);
}

using counters = vex::backend::statistics;

std::size_t spent_by(const queue_list& queues, std::size_t counters::* counter,
                     const std::function<void()>& calls) {
    const std::size_t before = vex::backend::get_statistics(queues).*counter;
    calls();
    return vex::backend::get_statistics(queues).*counter - before;
}

BOOST_AUTO_TEST_SUITE(arrays)

BOOST_AUTO_TEST_CASE(an_array_has_a_shape_over_one_vector) {
    const queue_list queues = make_queues(3);
    matrix a(queues, extents[4][2], {1, 2, 3, 4, 5, 6, 7, 8});
    static_assert(matrix::ndim == 2 && matrix::ndim::value == 2);
    BOOST_TEST((a.size<0>() == 4U && a.size<1>() == 2U && a.size() == 8U));
    BOOST_TEST(std::ranges::all_of(a.vec().partition(), [](std::size_t offset) { return offset % 2 == 0; }));
    a(-1, 0) = a(0, 1);
    BOOST_TEST(holds(a.vec(), {1, 2, 3, 4, 5, 6, 2, 8}));

    matrix b = a;
    b = 2 * b + 1;
    matrix c(queues, {1, 3}, 7);
    swap(b, c);
    BOOST_TEST(
        (holds(b.vec(), {7, 7, 7}) && holds(c.vec(), {3, 5, 7, 9, 11, 13, 5, 17}) && c.shape() == a.shape()));
    b = std::move(c);
    BOOST_TEST(b.size<0>() == 4U);

    vex::vector<int> flat(queues, 8, 1);
    flat += b - a;
    BOOST_TEST(holds(flat, {3, 4, 5, 6, 7, 8, 4, 10}));
    vex::reshape(flat, extents[2][4])(1, _) = 0;
    BOOST_TEST(holds(flat, {3, 4, 5, 6, 0, 0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(arrays_and_parts_of_expressions_reach_the_host) {
    const queue_list queues = make_queues(2);
    matrix a(queues, {2, 2}, {{1, 2}, {3, 4}});
    a(0, 0) += 5;
    int_list host(4);
    vex::copy(a, host);
    BOOST_TEST(holds(host, {6, 2, 3, 4}));
    vex::copy((a + 1)(_, -1), host);
    vex::copy(host, a(1, _));
    const matrix b(queues, vex::shape_of(a), a.vec());
    BOOST_TEST((holds(b.vec(), {6, 2, 3, 5}) && b.size(-1) == 2U));
    BOOST_TEST(holds(matrix(queues, {2, 1}, vex::reduce<vex::SUM>(a, 1)(1)).vec(), {8, 8}));
}

/// A program may have had its own.
int transpose(const vex::vector<int>&) {
    return 7;
}

BOOST_AUTO_TEST_CASE(vexcls_spellings_work) {
    using vex::indices;
    const queue_list queues = make_queues();
    vex::multi_array<int, 3> x(queues, extents[2][3][2]);
    x.vec() = vex::element_index();
    const auto view = x(indices[1][range(0, 2)][_]);
    BOOST_TEST((view.size<0>() == 2U && view.size<1>() == 2U));
    vex::vector<int> y(queues, 4, 100);
    view.vec() = x(indices[0][range(1, 3)][_]).vec() + y;
    BOOST_TEST(holds(vex::vector<int>(x.slice[1](x.vec())), {102, 103, 104, 105, 10, 11}));
    BOOST_TEST((transpose(y) == 7 && x.slice[1][range(0, 2, 3)].axes[1].stride == 4));
    y = y + vex::reduce<vex::SUM>(x, 1);
    BOOST_TEST(holds(y, {106, 109, 316, 319}));
}

BOOST_AUTO_TEST_CASE(views_and_broadcasts_follow_numpys_rules) {
    for (const std::size_t devices : {1, 3}) {
        const queue_list queues = make_queues(devices);
        const matrix a = counting_matrix(queues, 4, 3);
        const vex::vector<int> row(queues, {100, 200, 300});
        matrix b(queues, a.shape());
        b(range(1, 4), _) = a(range(0, 3), _) + row;
        b(0, _) = 0;
        BOOST_TEST(holds(b.vec(), {0, 0, 0, 100, 201, 302, 103, 204, 305, 106, 207, 308}));
        b = vex::transpose(row * a(_, 1, new_axis) + vex::axis_index(0))(range(2, -1, -1), 3);
        BOOST_TEST(holds(b.vec(), {3003, 2003, 1003, 3003, 2003, 1003, 3003, 2003, 1003, 3003, 2003, 1003}));
        BOOST_TEST(vex::shape_of(a(_, new_axis) + a) == grid_shape({4, 4, 3}));

        // Any primitive takes the items flat.
        BOOST_TEST(vex::Reductor<int>(queues)(a(range(2, 4)) * row) == 10'600);
        vex::vector<int> sums;
        vex::inclusive_scan(vex::transpose(a(range(0, 2))), sums);
        BOOST_TEST(holds(sums, {0, 3, 4, 8, 10, 15}));
    }
}

BOOST_AUTO_TEST_CASE(tied_views_and_repeated_items_are_stored_as_a_serial_loop_would) {
    for (const std::size_t devices : {1, 3}) {
        const queue_list queues = make_queues(devices);
        matrix a = counting_matrix(queues, 4, 2);
        vex::tie(a(0, _), a(3, _)) = std::tie(a(3, _), a(0, _));
        BOOST_TEST(holds(a.vec(), {6, 7, 2, 3, 4, 5, 0, 1}));
        vex::gslice<2>(5, {2, 3}, {1, 0})(a.vec()) += vex::element_index();
        BOOST_TEST(holds(a.vec(), {6, 7, 2, 3, 4, 8, 12, 1}));
    }
}

BOOST_AUTO_TEST_CASE(mistakes_name_the_shapes_and_change_nothing) {
    const queue_list queues = make_queues(2);
    matrix a = counting_matrix(queues, 2, 3);
    const matrix t(queues, extents[3][2]);
    vex::vector<int> six(queues, 6);
    BOOST_TEST(throws([&] { a = t; }, {"(2, 3)", "(3, 2)"}));
    BOOST_TEST(throws([&] { a += t; }, {"(2, 3)", "(3, 2)"}));
    BOOST_TEST(throws([&] { six = a + t; }, {"(2, 3)", "(3, 2)"}));
    BOOST_TEST(throws([&] { a = six; }, {"(2, 3)", "(6)"}));
    BOOST_TEST(throws([&] { a(0, _) = a; }, {"(3)", "(2, 3)"}));
    BOOST_TEST(throws([&] { six = a(0, _); }, {"6 items", "(3)"}));
    BOOST_TEST(throws([&] { a -= vex::reduce<vex::SUM>(a, 1); }, {"(2, 3)", "(2)"}));
    BOOST_TEST(throws([&] { vex::Reductor<int>{queues}(a * t); }, {"(2, 3)", "(3, 2)"}));
    BOOST_TEST(throws([&] { vex::multi_array<int, 3>{a + 1}; }, {"3 axes", "(2, 3)"}));
    BOOST_TEST(throws([&] { a(2, _); }, {"index 2", "axis 0"}));
    BOOST_TEST(throws([&] { a(0, 3); }, {"index 3", "(2, 3)"}));
    BOOST_TEST(throws([&] { a = vex::reduce<vex::SUM>(a, 2); }, {"no axis 2"}));
    BOOST_TEST(throws([&] { vex::transpose(a, {1, 1}); }, {"named twice"}));
    BOOST_TEST(throws([&] { vex::reshape(a, {4, 2}); }, {"(4, 2)", "(2, 3)"}));
    BOOST_TEST(throws([&] { vex::shifted(a, {1}, vex::boundary::wrap); }, {"1 offsets", "(2, 3)"}));
    BOOST_TEST(throws([&] { six = vex::correlate(six, a, vex::boundary::wrap); }, {"(2, 3)", "(6)"}));
    BOOST_TEST(throws([&] { matrix(queues, extents[2][2], {1, 2, 3}); }, {"(2, 2)", "3 are given"}));
    BOOST_TEST(throws([&] { matrix(queues, {1UL << 40, 1UL << 40}); }, {"too many"}));
    BOOST_TEST(
        throws([&] { six = vex::reduce<vex::ARGMAX>(matrix(queues, {6, 0}), 1); }, {"(6, 0)", "no items"}));
    BOOST_TEST(throws([&] { vex::copy_if(a, t > 0, six); }, {"(2, 3)", "(3, 2)"}));
    BOOST_TEST(throws([&] { six = vex::reshape(a, {-1, 1}) * a.vec(); }, {"6 items", "(6, 6)"}));
    BOOST_TEST(holds(a.vec(), {0, 1, 2, 3, 4, 5}));

    const auto stale = a(1, _);
    a.resize(queues, extents[1][3]);
    BOOST_TEST(throws([&] { stale = 0; }, {"(2, 3)", "(1, 3)"}));
    a.vec().resize(queues, 2);
    BOOST_TEST(throws([&] { a = 0; }, {"(1, 3)", "2 items"}));
}

BOOST_AUTO_TEST_CASE(every_kind_folds_an_axis) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const queue_list queues = make_queues(2);
    const floats a(queues, extents[2][4], {nan, 3, 1, 3, 1e4F + 1, 1e4F + 3, 1e4F + 1, 1e4F + 3});
    const auto along_rows = [&]<class Kind, class T>(Kind, const std::vector<T>& expected) {
        return holds(vex::vector<T>(vex::reduce<Kind>(a(range(2 - std::ssize(expected), 2)), -1)), expected);
    };
    BOOST_TEST(along_rows(vex::MIN(), std::vector{1.0F, 10'001.0F}));
    BOOST_TEST(along_rows(vex::ARGMIN(), std::vector<std::size_t>{2, 0}));
    BOOST_TEST(along_rows(vex::ARGMAX(), std::vector<std::size_t>{1, 1}));
    BOOST_TEST(along_rows(vex::MEAN(), std::vector{10'002.0F}));
    BOOST_TEST(along_rows(vex::VARIANCE(), std::vector{1.0F}));
    BOOST_TEST(along_rows(vex::SUM_Kahan(), std::vector{40'008.0F}));
    const cl_float2 both = vex::vector<cl_float2>(vex::reduce<vex::MIN_MAX>(a, {0, 1}))[0];
    BOOST_TEST((both.s[0] == 1 && both.s[1] == 10'003));

    const matrix b = counting_matrix(queues, 2, 3);
    BOOST_TEST(holds(vex::vector<double>(vex::reduce<vex::MEAN>(b, 0)), {1.5, 2.5, 3.5}));
    const auto last_below = [limit = 5](auto first, auto second) {
        return if_else(second < limit, second, first);
    };
    BOOST_TEST(holds(vex::vector<int>(vex::reduce(b, 0, last_below)), {3, 4, 2}));
    BOOST_TEST(holds(vex::vector<int>(vex::reduce<vex::multiplies<int>>(b + 1, 1)), {6, 120}));
}

BOOST_AUTO_TEST_CASE(long_sums_keep_their_digits_and_repeat) {
    for_each_plan(tuned_shapes(), [](const queue_list& queues) {
        const vex::vector<float> tenths(queues, 6'000'000, 0.1F);
        for (const std::ptrdiff_t axis : {0, 1}) {
            const auto a = vex::reshape(tenths, axis == 0 ? extents[2'000'000][3] : extents[3][2'000'000]);
            const vex::vector<float> sums = vex::reduce<vex::SUM>(a, axis);
            BOOST_TEST(is_close(sums, std::vector(3, 2e5), 1e-5));
            BOOST_TEST(holds(vex::vector<float>(vex::reduce<vex::SUM>(a, axis)), download(sums)));
        }
    });
}

BOOST_AUTO_TEST_CASE(a_softmax_is_one_kernel) {
    for_each_plan(tuned_shapes(), [](const queue_list& queues) {
        for (const std::size_t columns : {5, 1000}) {
            const host_grid<float> host = patterned<float>({70, columns});
            const floats a(queues, extents[70][columns], host.items);
            const auto e = exp(a - vex::reduce<vex::MAX>(a, 1, keep_axes));
            floats softmax;
            BOOST_TEST(spent_by(queues, &counters::launches,
                                [&] { softmax = e / vex::reduce<vex::SUM>(e, 1, keep_axes); }) == 1U);

            const host_grid<float> powers(host.shape,
                                          [&](const grid_place& at) { return std::exp(host[at]); });
            const host_grid<double> sums = powers.folded({1}, sum_of);
            const host_grid<double> expected(host.shape,
                                             [&](const grid_place& at) { return powers[at] / sums[at]; });
            BOOST_TEST(is_close(softmax.vec(), expected.items, 1e-5));
        }
    });
}

BOOST_AUTO_TEST_CASE(a_fold_under_a_broadcast_is_computed_once) {
    const queue_list queues = make_queues();
    floats a(queues, extents[2][2], {1, 2, 3, 6});
    const auto mean = vex::reduce<vex::MEAN>(a, 0);
    BOOST_TEST(spent_by(queues, &counters::launches, [&] { a = (a - mean) * (a - mean); }) == 2U);
    BOOST_TEST(holds(a.vec(), {1, 4, 1, 4}));
}

BOOST_AUTO_TEST_CASE(stencils_have_four_boundaries) {
    namespace boundary = vex::boundary;
    const queue_list queues = make_queues(2);
    const matrix a = counting_matrix(queues, 4, 1);
    const auto both = [&](const auto& edges, const int_list& shifted, const int_list& correlated) {
        BOOST_TEST(holds(matrix(vex::shifted(a, {-2, 0}, edges)).vec(), shifted));
        BOOST_TEST(holds(matrix(vex::correlate(a, {{100}, {10}, {1}}, edges)).vec(), correlated));
    };
    both(boundary::wrap, {2, 3, 0, 1}, {301, 12, 123, 230});
    both(boundary::clamp, {0, 0, 0, 1}, {1, 12, 123, 233});
    both(boundary::mirror, {2, 1, 0, 1}, {101, 12, 123, 232});
    both(boundary::fill(9), {9, 9, 0, 1}, {901, 12, 123, 239});

    BOOST_TEST(holds(matrix(vex::correlate(a, {1, 2}, boundary::fill(1))).vec(), {1, 3, 5, 7}));
    const vex::vector<int> line(queues, {1, 2, 4});
    BOOST_TEST(holds(vex::vector<double>(vex::correlate(line, std::vector{0.5, 0.5}, boundary::clamp)),
                     {1, 1.5, 3}));
}

BOOST_AUTO_TEST_CASE(only_halos_travel_and_the_host_never_waits) {
    const queue_list queues = make_queues(3);
    const matrix a = counting_matrix(queues, 300, 50);
    const matrix weights(queues, extents[3][3], 1);
    matrix b(queues, a.shape());
    const auto rows_sent_by = [&](const std::function<void()>& call) {
        call();
        BOOST_TEST(spent_by(queues, &counters::waits, call) == 0U);
        return spent_by(queues, &counters::transferred_bytes, call) / (50 * sizeof(int));
    };
    const auto edges = vex::boundary::clamp;
    BOOST_TEST(rows_sent_by([&] { b = vex::shifted(a, {1, 0}, edges) + vex::shifted(a, {-1, 0}, edges); }) ==
               4U);
    BOOST_TEST(rows_sent_by([&] { b(range(1, 300), _) = a(range(0, 299), _); }) == 2U);
    BOOST_TEST(rows_sent_by([&] { b = a + vex::correlate(a, weights, edges); }) == 4U);
    BOOST_TEST(rows_sent_by([&] { b = a - vex::reduce<vex::MAX>(a, 0); }) == 4U);
    BOOST_TEST(rows_sent_by([&] { b = a - vex::reduce<vex::MAX>(a, 1, keep_axes); }) == 0U);
}

BOOST_AUTO_TEST_CASE(arrays_mix_with_device_scalars_and_recordings) {
    const queue_list queues = make_queues(2);
    matrix a = counting_matrix(queues, 4, 2);
    vex::device_scalar<int> least(queues);
    vex::recording step = vex::record(queues, [&] {
        a = vex::shifted(a, {1, 0}, vex::boundary::wrap) + vex::reduce<vex::MIN>(a, 0);
        least = vex::reduce<vex::MIN>(a, {0, 1}) + 1;
        a(0, _) += least + vex::reduce<vex::ARGMAX>(a(_, 1));
    });
    step.replay(2);
    BOOST_TEST(holds(a.vec(), {6, 10, 6, 10, 0, 4, 5, 9}));
}

BOOST_AUTO_TEST_CASE(a_new_size_compiles_nothing) {
    const queue_list queues = make_queues();
    const auto work = [&](std::size_t rows, std::size_t columns) {
        matrix a = counting_matrix(queues, rows, columns);
        a -= vex::reduce<vex::MAX>(a, 0);
        const matrix t = vex::transpose(a);
        BOOST_TEST(t(columns - 1, 0) == -static_cast<int>((rows - 1) * columns));
    };
    work(8, 8);
    const auto more = [&] {
        work(100, 37);
        work(900, 64); // beyond a CPU's cache, the stores would be of another kind
    };
    const std::size_t loaded = vex::backend::get_statistics(queues).disk_hits;
    BOOST_TEST(spent_by(queues, &counters::compiles, more) == 0U);
    BOOST_TEST(vex::backend::get_statistics(queues).disk_hits == loaded);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace
} // namespace test::of_arrays
