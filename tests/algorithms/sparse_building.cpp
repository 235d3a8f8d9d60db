// Matrices from device arrays and from triplets, new values, diagonals and transposes.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/matrices.hpp"

#include <vexil/backend/statistics.hpp>
#include <vexil/complex.hpp>
#include <vexil/element_index.hpp>
#include <vexil/recording.hpp>
#include <vexil/spmat.hpp>
#include <vexil/views/subrange.hpp>

#include <cmath>
#include <set>

using namespace test;

namespace {

using spmat = vex::SpMat<double, int, int>;
using device_ints = vex::vector<int>;
using device_reals = vex::vector<double>;

verdict acts_as(const spmat& matrix, const host_matrix& host, const queue_list& queues) {
    const std::vector<double> x = small_numbers(host.cols);
    device_reals y(queues, std::vector<double>(host.rows, 99));
    y = matrix * device_reals(queues, x);
    return holds(y, host * x);
}

spmat from_device_rows(const host_matrix& host, const queue_list& queues) {
    return {queues,
            host.rows,
            host.cols,
            device_ints(queues, host.ptr),
            device_ints(queues, host.col),
            device_reals(queues, host.val)};
}

spmat from_device_triplets(const host_triplets& host, const queue_list& queues) {
    return {vex::from_triplets,
            queues,
            host.rows,
            host.cols,
            device_ints(queues, host.row),
            device_ints(queues, host.col),
            device_reals(queues, host.val)};
}

std::vector<double> other_values(const std::vector<double>& values) {
    std::vector<double> others = small_numbers(values.size());
    std::ranges::transform(others, values, others.begin(), std::minus());
    return others;
}

/// Tries all that can be done with a matrix. `rebuilt` gives it on the host, for any values.
template <class Rebuilt>
void check_matrix(spmat matrix, const std::vector<double>& values, const queue_list& queues,
                  Rebuilt rebuilt) {
    const host_matrix first = rebuilt(values);
    BOOST_TEST(acts_as(matrix, first, queues));
    BOOST_TEST(holds(matrix.diagonal(), first.diagonal()));
    spmat turned = vex::transpose(matrix);
    BOOST_TEST(turned.nonzeros() == matrix.nonzeros());
    BOOST_TEST(acts_as(turned, triplets_of(first).transposed().by_rows(), queues));

    const host_matrix second = rebuilt(other_values(values));
    matrix.set_values(device_reals(queues, other_values(values)));
    turned.set_values(other_values(values));
    BOOST_TEST(acts_as(matrix, second, queues));
    BOOST_TEST(acts_as(vex::transpose(turned), second, queues));
}

void check_both_forms(const host_matrix& host, const queue_list& queues) {
    check_matrix(from_device_rows(host, queues), host.val, queues, [&](const std::vector<double>& values) {
        return host_matrix{host.rows, host.cols, host.ptr, host.col, values};
    });

    const host_triplets triplets = triplets_of(host).shuffled();
    const spmat matrix = from_device_triplets(triplets, queues);
    std::size_t places = 0;
    for (std::size_t i = 0; i < host.rows; ++i)
        places += std::set(host.col.begin() + host.ptr[i], host.col.begin() + host.ptr[i + 1]).size();
    BOOST_TEST(matrix.nonzeros() == places);
    check_matrix(matrix, triplets.val, queues, [&](const std::vector<double>& values) {
        return host_triplets{host.rows, host.cols, triplets.row, triplets.col, values}.by_rows();
    });
}

} // namespace

BOOST_AUTO_TEST_SUITE(sparse_building)

BOOST_AUTO_TEST_CASE(every_format_is_built_changed_and_turned_on_any_devices) {
    for (const std::size_t parts : {1, 2, 3}) {
        const queue_list queues = sibling_queues(parts);
        for (const std::size_t size : {1, 5, 33, 257, 3001}) {
            BOOST_TEST_INFO_SCOPE(size << " rows on " << parts << " partitions");
            check_both_forms(banded_matrix(size), queues);
            for (const std::size_t cols : {std::size_t{3}, 2 * size + 50}) {
                check_both_forms(even_matrix(size, cols), queues);
                check_both_forms(skewed_matrix(size, cols), queues);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(entries_cross_contexts_past_an_empty_partition) {
    check_both_forms(even_matrix(70, 90), make_weighted_queues({1, 0, 1}));
}

BOOST_AUTO_TEST_CASE(rows_that_are_sorted_by_popularity_keep_their_values) {
    check_both_forms(graph_matrix(make_queues()), sibling_queues(2));
}

BOOST_AUTO_TEST_CASE(random_shapes_act_as_on_the_host) {
    std::mt19937 random(7);
    for (int round = 0; round < repetitions(24); ++round) {
        const std::size_t rows = random() % 300;
        const std::size_t cols = 1 + random() % 300;
        const std::size_t bits = 1 + random() % 12;
        const auto length = [&](std::size_t) { return random() % (1U << random() % bits); };
        BOOST_TEST_INFO_SCOPE("round " << round);
        check_both_forms(scattered_matrix(rows, cols, length), sibling_queues(1 + round % 3));
    }
}

BOOST_AUTO_TEST_CASE(empty_matrices_are_no_exception) {
    for (const queue_list& queues : {sibling_queues(1), sibling_queues(3)})
        for (const std::size_t rows : {0, 70})
            for (const std::size_t cols : {0, 50})
                check_both_forms(scattered_matrix(rows, cols, [](std::size_t) { return 0; }), queues);
}

BOOST_AUTO_TEST_CASE(repeats_add_up_in_the_order_given) {
    host_triplets host = triplets_of(scattered_matrix(40, 3, [](std::size_t) { return 250; })).shuffled();
    for (std::size_t k = 0; k < host.val.size(); ++k)
        host.val[k] = std::sin(k);
    for (const std::size_t parts : {1, 3})
        BOOST_TEST(
            holds(from_device_triplets(host, sibling_queues(parts)).diagonal(), host.by_rows().diagonal()));
}

BOOST_AUTO_TEST_CASE(very_many_repeats_keep_their_digits) {
    const queue_list queues = make_queues();
    const vex::SpMat<float> matrix(vex::from_triplets, queues, 2, 2, device_ints(queues, 1'000'000, 1), 1,
                                   0.1F);
    BOOST_TEST(matrix.nonzeros() == 1U);
    BOOST_TEST(download(matrix.diagonal())[1] == 1e5F, boost::test_tools::tolerance(1e-5F));
}

BOOST_AUTO_TEST_CASE(arrays_may_be_expressions_sub_ranges_or_on_the_host) {
    const queue_list queues = sibling_queues(2);
    const host_matrix host = even_matrix(200, 250);
    const device_ints ptr(queues, host.ptr);
    const device_ints col(queues, host.col);
    const device_reals val(queues, host.val);
    BOOST_TEST(acts_as({queues, 200, 250, host.ptr, col, 2 * val - val}, host, queues));

    const host_matrix lower{
        150, 250, {host.ptr.begin() + 50, host.ptr.end()}, host.col, other_values(host.val)};
    spmat matrix(queues, 150, 250, vex::subrange(ptr, 50, 201), host.col, val);
    matrix.set_values(lower.val.data());
    BOOST_TEST(acts_as(matrix, lower, queues));

    const host_triplets triplets = triplets_of(host).shuffled();
    BOOST_TEST(acts_as({vex::from_triplets, queues, 200, 250, triplets.row, triplets.col, triplets.val}, host,
                       queues));

    spmat identity(vex::from_triplets, queues, 50, 50, vex::element_index(0, 50), vex::element_index(), 1.0);
    identity.set_values(3);
    BOOST_TEST(holds(identity.diagonal(), std::vector(50, 3.0)));
}

BOOST_AUTO_TEST_CASE(complex_repeats_add_up) {
    using complex = std::complex<double>;
    const std::vector<int> places{1, 0, 1};
    const vex::sparse::csr<complex> matrix(vex::from_triplets, make_queues(), 2, 2, places, places,
                                           std::vector<complex>{{1, 2}, {3, 4}, {5, 6}});
    BOOST_TEST(holds(matrix.diagonal(), std::vector<complex>{{3, 4}, {6, 8}}));
}

BOOST_AUTO_TEST_CASE(new_values_reach_stored_products_but_not_copies) {
    const queue_list queues = make_queues();
    host_matrix host = even_matrix(100, 100);
    spmat matrix = from_device_rows(host, queues);
    const spmat copy = matrix;
    const auto product = matrix * device_reals(queues, small_numbers(100));
    matrix.set_values(other_values(host.val));
    BOOST_TEST(acts_as(copy, host, queues));
    host.val = other_values(host.val);
    BOOST_TEST(holds(device_reals(product), host * small_numbers(100)));
}

BOOST_AUTO_TEST_CASE(new_values_products_and_diagonals_never_wait) {
    for (const queue_list& queues : {sibling_queues(1), sibling_queues(3)}) {
        const host_triplets host = triplets_of(skewed_matrix(400, 400)).shuffled();
        spmat matrix = from_device_triplets(host, queues);
        const device_reals values(queues, host.val);
        device_reals x(queues, small_numbers(400));
        const auto waits = [&] { return vex::backend::get_statistics(queues.front()).waits; };
        const std::size_t before = waits();
        matrix.set_values(values);
        x = matrix * x;
        x = matrix.diagonal();
        BOOST_TEST(waits() == before);
    }
}

BOOST_AUTO_TEST_CASE(a_recording_assembles_and_multiplies) {
    for (const queue_list& queues : {sibling_queues(1), sibling_queues(2)}) {
        host_triplets host = triplets_of(skewed_matrix(400, 400)).shuffled();
        spmat matrix = from_device_triplets(host, queues);
        const host_matrix first = host.by_rows();
        host.val = other_values(host.val);
        const device_reals values(queues, host.val);
        const device_reals x(queues, small_numbers(400));
        device_reals y(queues, 400);
        device_reals diagonal(queues, 400);
        vex::recording step = vex::record(queues, [&] {
            matrix.set_values(values);
            y = matrix * x;
            diagonal = matrix.diagonal();
        });
        BOOST_TEST(acts_as(matrix, first, queues));
        step.replay(2);
        BOOST_TEST(holds(y, host.by_rows() * small_numbers(400)));
        BOOST_TEST(holds(diagonal, host.by_rows().diagonal()));

        spmat other = matrix;
        BOOST_TEST(throws([&] { step = vex::record(queues, [&] { matrix = other; }); }, {"set_values"}));
        step.replay();
        std::swap(matrix, other);
        BOOST_TEST(throws([&] { step.replay(); }, {"replay", "sparse matrix", "assigned or swapped"}));
    }
}

BOOST_AUTO_TEST_CASE(bad_device_rows_are_named) {
    for (const queue_list& queues : {sibling_queues(1), sibling_queues(2)}) {
        const auto build = [&](std::vector<int> ptr, std::vector<int> col, std::size_t values = 3) {
            return [=] { from_device_rows({2, 4, ptr, col, std::vector<double>(values)}, queues); };
        };
        BOOST_TEST(throws(build({0, 3, 2}, {0, 1, 2}), {"SpMat", "offset 2 is 2", "before it is 3"}));
        BOOST_TEST(throws(build({0, -7, 3}, {0, 1, 2}), {"offset 1 is -7"}));
        BOOST_TEST(throws(build({0, 1, 3}, {0, 1, 4}), {"entry 2, in row 1, has column 4", "4 columns"}));
        BOOST_TEST(throws(build({0, 1, 3}, {-5, 1, 9}), {"entry 0", "column -5"}));
        BOOST_TEST(throws(build({0, 3}, {0, 1, 2}), {"3 row offsets", "only 2"}));
        BOOST_TEST(throws(build({1, 2, 4}, {1, 2, 3}), {"4 column indices", "only 3"}));
        BOOST_TEST(throws(build({0, 1, 3}, {0, 1, 2}, 2), {"3 values", "only 2"}));

        const vex::vector<std::size_t> wide(queues, {0, std::size_t{1} << 32, 1});
        BOOST_TEST(
            throws([&] { spmat(queues, 2, 4, std::vector{0, 1, 3}, wide, 1.0); }, {"column 4294967296"}));
    }
}

BOOST_AUTO_TEST_CASE(the_first_bad_triplet_is_named) {
    for (const queue_list& queues : {sibling_queues(1), sibling_queues(3)}) {
        host_triplets host = triplets_of(even_matrix(900, 40)).shuffled();
        const auto build = [&] { from_device_triplets(host, queues); };
        host.row[4000] = 900;
        host.col[4000] = 7;
        BOOST_TEST(throws(build, {"triplet 4000 has row 900 and column 7", "900 rows and 40 columns"}));
        host.col[3999] = -1;
        BOOST_TEST(throws(build, {"triplet 3999", "column -1"}));
        host = {2, 2, {0, 1}, {0, 1}, {1}};
        BOOST_TEST(throws(build, {"2 rows, 2 columns and 1 values"}));
        BOOST_TEST(
            throws([&] { spmat(vex::from_triplets, queues, 2, 2, 0, 0, 1.0); }, {"number of triplets"}));
    }
}

BOOST_AUTO_TEST_CASE(bad_values_change_nothing) {
    const queue_list queues = make_queues();
    const host_matrix host = banded_matrix(1);
    spmat matrix = from_device_rows(host, queues);
    BOOST_TEST(throws([&] { matrix.set_values(device_reals(queues, 7)); }, {"set_values", "1 values", "7"}));
    BOOST_TEST(throws([&] { matrix.set_values(device_reals()); }, {"1 values", "0"}));
    BOOST_TEST(throws([&] { matrix.set_values(device_reals({make_cold_queue()}, 1)); }, {"contexts"}));
    BOOST_TEST(throws([&] { matrix.set_values(nullptr); }, {"null"}));
    BOOST_TEST(acts_as(matrix, host, queues));
    BOOST_TEST(throws([] { spmat().diagonal(); }, {"diagonal", "no devices"}));
    BOOST_TEST(throws([] { vex::transpose(spmat()); }, {"transpose", "no devices"}));
}

BOOST_AUTO_TEST_SUITE_END()
