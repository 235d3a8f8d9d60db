#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/matrices.hpp"

#include <vexil/backend/build_options.hpp>
#include <vexil/backend/statistics.hpp>
#include <vexil/builtins.hpp>
#include <vexil/complex.hpp>
#include <vexil/element_index.hpp>
#include <vexil/multivector.hpp>
#include <vexil/reductor.hpp>
#include <vexil/spmat.hpp>
#include <vexil/views/permutation.hpp>
#include <vexil/views/subrange.hpp>

#include <boost/range/iterator_range.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <span>

using namespace test;

namespace {

struct block_entry {
    double a, b, c, d;
};

struct block_item {
    double x, y;
    bool operator==(const block_item&) const = default;
};

std::ostream& operator<<(std::ostream& out, const block_item& item) {
    return out << item.x << ' ' << item.y;
}

/// The same, with no way to add two sums.
struct lone_entry : block_entry {};

struct block_ops {
    static void decl_accum_var(vex::backend::source_generator& src, const std::string& name) {
        src.new_line() << "block_item " << name << " = {0, 0};";
    }

    static void append_product(vex::backend::source_generator& src, const std::string& sum,
                               const std::string& entry, const std::string& item) {
        src.open("{").new_line() << "block_entry m = " << entry << "; block_item v = " << item << ";";
        src.new_line() << sum << ".x += m.a * v.x + m.b * v.y;";
        src.new_line() << sum << ".y += m.c * v.x + m.d * v.y;";
        src.close("}");
    }
};

} // namespace

template <std::derived_from<block_entry> Entry>
struct vex::type_name_impl<Entry> {
    static std::string get() { return "block_entry"; }
};

template <>
struct vex::type_name_impl<block_item> {
    static std::string get() { return "block_item"; }
};

template <std::derived_from<block_entry> Entry>
struct vex::sparse::rhs_of<Entry> {
    using type = block_item;
};

template <>
struct vex::sparse::spmv_ops_impl<lone_entry, block_item> : block_ops {};

template <>
struct vex::sparse::spmv_ops_impl<block_entry, block_item> : block_ops {
    static void append(backend::source_generator& src, const std::string& sum, const std::string& value) {
        src.new_line() << sum << ".x += " << value << ".x; " << sum << ".y += " << value << ".y;";
    }
};

namespace {

using reals = vex::vector<double>;

verdict multiplies(const host_matrix& matrix, const queue_list& queues) {
    const std::vector<double> x = small_numbers(matrix.cols);
    reals y(queues, std::vector<double>(matrix.rows, 99));
    y = matrix.on(queues) * reals(queues, x);
    return holds(y, matrix * x);
}

template <class Function>
std::vector<double> tabulated(std::size_t size, Function item_at) {
    std::vector<double> items(size);
    for (std::size_t i = 0; i < size; ++i)
        items[i] = item_at(i);
    return items;
}

template <class To, class From>
std::vector<To> as(const std::vector<From>& items) {
    return {items.begin(), items.end()};
}

std::size_t launches(const queue_list& queues) {
    return vex::backend::get_statistics(queues.front()).launches;
}

template <class Entry>
verdict multiplies_blocks(const host_matrix& shape, const queue_list& queues) {
    std::vector<Entry> entries(shape.val.size());
    for (std::size_t k = 0; k < entries.size(); ++k)
        static_cast<block_entry&>(entries[k]) = {shape.val[k], 1, 2, -shape.val[k]};
    std::vector<block_item> x;
    for (const double number : small_numbers(shape.cols))
        x.push_back({number, 3 - number});

    std::vector<block_item> expected(shape.rows);
    for (std::size_t i = 0; i < shape.rows; ++i) {
        for (int k = shape.ptr[i]; k < shape.ptr[i + 1]; ++k) {
            const block_item& item = x[shape.col[k]];
            expected[i].x += entries[k].a * item.x + entries[k].b * item.y;
            expected[i].y += entries[k].c * item.x + entries[k].d * item.y;
        }
    }
    const vex::sparse::ell<Entry> matrix(queues, shape.rows, shape.cols, shape.ptr, shape.col, entries);
    return holds(vex::vector<block_item>(matrix * vex::vector<block_item>(queues, x)), expected);
}

constexpr const char* block_types = "typedef struct { double a, b, c, d; } block_entry;\n"
                                    "typedef struct { double x, y; } block_item;\n";

} // namespace

BOOST_AUTO_TEST_SUITE(sparse)

BOOST_AUTO_TEST_CASE(every_format_gives_the_serial_result_at_every_edge) {
    for (const std::size_t parts : {1, 2, 3}) {
        const queue_list queues = sibling_queues(parts);
        for (const std::size_t size : {1, 5, 31, 32, 33, 255, 257, 2047, 2049, 20'011}) {
            BOOST_TEST_INFO_SCOPE(size << " rows on " << parts << " partitions");
            BOOST_TEST(multiplies(banded_matrix(size), queues));
            for (const std::size_t cols : {std::size_t{3}, size, 2 * size + 50}) {
                BOOST_TEST(multiplies(even_matrix(size, cols), queues));
                BOOST_TEST(multiplies(skewed_matrix(size, cols), queues));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(ghosts_cross_contexts_past_an_empty_partition) {
    BOOST_TEST(multiplies(even_matrix(700, 900), make_weighted_queues({1, 0, 1})));
}

BOOST_AUTO_TEST_CASE(random_shapes_give_the_serial_result) {
    std::mt19937 random(5);
    for (int round = 0; round < 60; ++round) {
        const std::size_t rows = random() % 600;
        const std::size_t cols = 1 + random() % 600;
        const std::size_t bits = 1 + random() % 11;
        const auto length = [&](std::size_t) { return random() % (1U << random() % bits); };
        BOOST_TEST_INFO("round " << round);
        BOOST_TEST(multiplies(scattered_matrix(rows, cols, length), sibling_queues(1 + round % 3)));
    }
}

BOOST_AUTO_TEST_CASE(popular_columns_are_read_from_copies) {
    const host_matrix graph = graph_matrix(make_queues());
    BOOST_TEST(multiplies(graph, sibling_queues(1)));
    BOOST_TEST(multiplies(graph, sibling_queues(2)));
}

BOOST_AUTO_TEST_CASE(empty_matrices_give_zeros_or_nothing) {
    const auto no_entries = [](std::size_t) { return 0; };
    for (const queue_list& queues : {sibling_queues(1), sibling_queues(3)})
        for (const std::size_t rows : {0, 70})
            for (const std::size_t cols : {0, 50})
                BOOST_TEST(multiplies(scattered_matrix(rows, cols, no_entries), queues));
    BOOST_TEST(vex::SpMat<double>(make_queues(), 0, 0, nullptr, nullptr, nullptr).nonzeros() == 0U);
}

BOOST_AUTO_TEST_CASE(padding_is_never_multiplied) {
    const queue_list queues = make_queues();
    for (const host_matrix& matrix : {banded_matrix(300), even_matrix(300, 300), skewed_matrix(300, 300)}) {
        std::vector<double> x = small_numbers(300);
        x[0] = x[105] = std::numeric_limits<double>::quiet_NaN();
        const std::vector<double> y = download(reals(matrix.on(queues) * reals(queues, x)));
        const auto alike = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
        BOOST_TEST(std::ranges::equal(y, matrix * x, alike));
    }
}

BOOST_AUTO_TEST_CASE(a_residual_takes_one_launch_and_sees_the_current_vector) {
    const queue_list queues = make_queues();
    const host_matrix host = banded_matrix(500);
    const std::vector<double> numbers = small_numbers(500);
    const std::vector<double> product = host * numbers;
    reals x(queues, 500);
    const reals b(queues, numbers);
    reals r;
    const auto residual = b - host.on(queues) * x;
    vex::copy(numbers, x);

    const std::size_t before = launches(queues);
    r = residual;
    BOOST_TEST(launches(queues) - before == 1U);
    BOOST_TEST(holds(r, tabulated(500, [&](std::size_t i) { return numbers[i] - product[i]; })));
    x.clear();
    r = residual;
    BOOST_TEST(holds(r, numbers));
}

BOOST_AUTO_TEST_CASE(products_nest_and_may_overwrite_their_vector) {
    for (const queue_list& queues : {sibling_queues(1), sibling_queues(3)}) {
        const host_matrix even = even_matrix(400, 400);
        const host_matrix skewed = skewed_matrix(400, 400);
        const auto A = even.on(queues);
        const auto B = skewed.on(queues);
        std::vector<double> host = small_numbers(400);
        reals x(queues, host);

        x = A * x;
        x = B * (A * x);
        host = skewed * (even * (even * host));
        BOOST_TEST(holds(x, host));

        const std::vector<double> left = skewed * host;
        const std::vector<double> right =
            even * tabulated(400, [&](std::size_t i) { return host[i] + static_cast<double>(i); });
        x -= 2 * fabs(B * x) - A * (x + vex::element_index());
        BOOST_TEST(holds(
            x, tabulated(400, [&](std::size_t i) { return host[i] - 2 * std::abs(left[i]) + right[i]; })));
    }
}

BOOST_AUTO_TEST_CASE(products_serve_in_reductions_and_permutations) {
    const queue_list queues = make_queues();
    const host_matrix host = even_matrix(300, 200);
    const vex::SpMat<double, int, int> A(queues, 300, 200, host.ptr.data(), host.col.data(), host.val.data());
    const reals x(queues, small_numbers(200));
    std::vector<double> y = host * small_numbers(200);

    BOOST_TEST(vex::Reductor<double>(queues)(vex::make_inline(A * x)) == std::reduce(y.begin(), y.end()));
    std::ranges::reverse(y);
    BOOST_TEST(holds(reals(vex::permutation(299 - vex::element_index(0, 300))(A * x)), y));
}

BOOST_AUTO_TEST_CASE(sub_ranges_serve_as_vector_and_target) {
    const queue_list queues = sibling_queues(2);
    const host_matrix host = even_matrix(100, 90);
    std::vector<double> expected = small_numbers(200);
    reals both(queues, expected);
    vex::subrange(both, 45, 145) = host.on(queues) * vex::subrange(both, 70, 160);
    std::ranges::copy(host * std::vector(expected.begin() + 70, expected.begin() + 160),
                      expected.begin() + 45);
    BOOST_TEST(holds(both, expected));
}

BOOST_AUTO_TEST_CASE(each_component_of_a_multivector_is_multiplied) {
    const queue_list queues = make_queues();
    const host_matrix host = even_matrix(300, 300);
    const vex::SpMat<double, int, int> A(queues, 300, 300, host.ptr.data(), host.col.data(), host.val.data());
    const std::vector<double> numbers = small_numbers(600);
    vex::multivector<double, 2> x(queues, numbers);
    A.apply(x, x, -3, true);
    for (const std::size_t component : {0, 1}) {
        const std::vector<double> own(&numbers[300 * component], &numbers[300 * component] + 300);
        const std::vector<double> product = host * own;
        BOOST_TEST(
            holds(x(component), tabulated(300, [&](std::size_t i) { return own[i] - 3 * product[i]; })));
    }
}

BOOST_AUTO_TEST_CASE(any_integers_and_contiguous_ranges_build_a_matrix) {
    const queue_list queues = make_queues();
    const host_matrix host = even_matrix(200, 250);
    const reals x(queues, small_numbers(250));
    const std::vector<double> expected = host * small_numbers(250);
    const auto is_right = [&](const auto& A) {
        BOOST_TEST((A.rows() == 200 && A.cols() == 250 && A.nonzeros() == host.val.size()));
        return holds(reals(A * x), expected);
    };

    BOOST_TEST(is_right(vex::SpMat<double>(queues, 200, 250, as<std::size_t>(host.ptr).data(),
                                           as<std::size_t>(host.col).data(), host.val.data())));
    BOOST_TEST(is_right(vex::sparse::csr<double, std::uint8_t, short>(
        queues, 200, 250, as<short>(host.ptr), as<std::uint8_t>(host.col), std::span(host.val), false)));
    BOOST_TEST(is_right(vex::sparse::ell<double>(queues, 200, 250, boost::make_iterator_range(host.ptr),
                                                 as<long>(host.col), as<float>(host.val))));
    BOOST_TEST(is_right(host.on<vex::sparse::matrix<float>>(queues)));
    BOOST_TEST(holds(reals(host.on<vex::sparse::csr<double>>(queues) * 2.0), host * std::vector(250, 2.0)));

    const vex::SpMat<double, int, int> lower(queues, 150, 250, &host.ptr[50], host.col.data(),
                                             host.val.data());
    BOOST_TEST(holds(reals(lower * x), std::vector(expected.begin() + 50, expected.end())));
}

BOOST_AUTO_TEST_CASE(rows_follow_patterns) {
    constexpr std::size_t size = 5000;
    const queue_list queues = make_queues();
    const std::vector<std::size_t> row{0, 1, 4, 4, 6};
    const std::vector<int> col{0, -1, 0, 1, 7, -7};
    const std::vector<double> val{1, -1, 2, -1, 3, 5};
    const std::vector<double> x = small_numbers(size);

    for (const std::size_t period : {100, 3}) {
        std::vector<std::size_t> idx(size);
        for (std::size_t i = 7; i < size - 7; ++i)
            idx[i] = i % period == 0 ? 2 + i % 2 : 1;
        const vex::SpMatCCSR<double, int> A(queues[0], size, 4, idx.data(), row.data(), col.data(),
                                            val.data());
        BOOST_TEST(holds(reals(A * reals(queues, x)), tabulated(size, [&](std::size_t i) {
                             double sum = 0;
                             for (std::size_t k = row[idx[i]]; k < row[idx[i] + 1]; ++k)
                                 sum += val[k] * x[i + col[k]];
                             return sum;
                         })));
        BOOST_TEST(holds(A.diagonal(),
                         tabulated(size, [&](std::size_t i) { return idx[i] < 2 ? idx[i] + 1.0 : 0; })));
    }
}

BOOST_AUTO_TEST_CASE(complex_numbers_multiply_as_on_the_host) {
    using complex = std::complex<double>;
    const queue_list queues = make_queues();
    const host_matrix host = even_matrix(200, 200);
    const complex factor(2, -3);
    std::vector<complex> entries = as<complex>(host.val);
    for (complex& entry : entries)
        entry *= factor;
    std::vector<complex> x;
    for (const double number : small_numbers(200))
        x.emplace_back(number, 3 - number);
    std::vector<complex> expected = host * x;
    for (complex& item : expected)
        item *= factor;

    const vex::sparse::csr<complex> A(queues, 200, 200, host.ptr, host.col, entries);
    BOOST_TEST(holds(vex::vector<complex>(A * vex::vector<complex>(queues, x)), expected));
}

BOOST_AUTO_TEST_CASE(blocks_are_multiplied_by_the_clients_code) {
    const queue_list queues = make_queues();
    const vex::scoped_program_header types(queues, block_types);
    BOOST_TEST(multiplies_blocks<block_entry>(skewed_matrix(200, 150), queues));
    BOOST_TEST(multiplies_blocks<lone_entry>(skewed_matrix(200, 150), queues));
}

BOOST_AUTO_TEST_CASE(repeated_blocks_add_up_in_products_but_not_on_the_diagonal) {
    const queue_list queues = make_queues();
    const vex::scoped_program_header types(queues, block_types);
    const std::vector<block_entry> blocks{{1, 2, 3, 4}, {5, 6, 7, 8}, {1, 0, 0, 1}};
    const auto with_columns = [&](const std::vector<int>& columns) {
        return vex::sparse::csr<block_entry>(vex::from_triplets, queues, 2, 2, std::vector{1, 1, 0}, columns,
                                             blocks);
    };
    const auto matrix = with_columns({0, 0, 0});
    const vex::vector<block_item> x(queues, std::vector<block_item>{{1, 10}, {0, 0}});
    BOOST_TEST(holds(vex::vector<block_item>(matrix * x), std::vector<block_item>{{1, 10}, {86, 130}}));
    const std::vector<block_entry> diagonal = download(matrix.diagonal());
    BOOST_TEST((diagonal[0].d == 1 && diagonal[1].d == 0));
    BOOST_TEST(throws([&] { with_columns({1, 1, 0}).diagonal(); }, {"row 1", "block_entry"}));
}

BOOST_AUTO_TEST_CASE(teams_and_levels_give_the_serial_result) {
    const auto with_longest_row = [](std::size_t longest) {
        return scattered_matrix(300, 500, [=](std::size_t i) { return i == 99 ? longest : i * i % 70; });
    };
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        for (const std::size_t longest : {129, 1025, 70'000})
            BOOST_TEST(multiplies(with_longest_row(longest), queues));
    });
}

BOOST_AUTO_TEST_CASE(results_repeat_bit_for_bit) {
    const queue_list queues = make_queues();
    const host_matrix host = skewed_matrix(3000, 3000);
    const reals x(queues, tabulated(3000, [](std::size_t i) { return std::sin(i); }));
    const std::vector<double> first = download(reals(host.on(queues) * x));
    for (int round = 0; round < repetitions(10); ++round)
        BOOST_TEST(holds(reals(host.on(queues) * x), first));
}

BOOST_AUTO_TEST_CASE(bad_arrays_are_named) {
    const queue_list queues = make_queues();
    const auto build = [&](std::vector<int> ptr, std::vector<int> col, std::size_t values = 3, int rows = 2) {
        return [=] { vex::sparse::csr<double>(queues, rows, 4, ptr, col, std::vector<double>(values)); };
    };
    BOOST_TEST(throws(build({0, 3, 2}, {0, 1, 2}), {"sparse::csr", "offset 2 is 2", "before it is 3"}));
    BOOST_TEST(throws(build({-1, 1, 3}, {0, 1, 2}), {"offset 0 is -1"}));
    BOOST_TEST(throws(build({0, 1, 3}, {0, 1, 4}), {"entry 2, in row 1, has column 4", "4 columns"}));
    BOOST_TEST(throws(build({0, 1, 3}, {-5, 1, 9}), {"column -5"}));
    BOOST_TEST(throws(build({0, 3}, {0, 1, 2}), {"3 row offsets", "only 2"}));
    BOOST_TEST(throws(build({1, 2, 4}, {1, 2, 3}), {"4 column indices", "only 3"}));
    BOOST_TEST(throws(build({0, 1, 3}, {0, 1, 2}, 2), {"3 values", "only 2"}));
    BOOST_TEST(throws(build({0, 1, 3}, {0, 1, 2}, 3, -2), {"-2"}));
    BOOST_TEST(throws([&] { vex::SpMat<double>(queues, 2, 2, nullptr, nullptr, nullptr); }, {"null"}));

    const auto build_patterns = [&](std::vector<int> idx) {
        return [=] {
            const int row[] = {0, 1, 2};
            const int col[] = {0, -1};
            const double val[] = {1, 2};
            vex::SpMatCCSR<double, int, int>(queues[0], idx.size(), 2, idx.data(), row, col, val);
        };
    };
    BOOST_TEST(throws(build_patterns({0, 2}), {"row 1 follows pattern 2", "2 patterns"}));
    BOOST_TEST(throws(build_patterns({1, 0}), {"row 0", "column -1 from the diagonal"}));
}

BOOST_AUTO_TEST_CASE(bad_operands_change_nothing) {
    const queue_list queues = make_queues();
    const host_matrix host = even_matrix(30, 20);
    const auto A = host.on(queues);
    const reals x(queues, 20);
    reals y(queues, small_numbers(21));
    reals unsized;
    BOOST_TEST(throws([&] { y = A * x; }, {"21", "30"}));
    BOOST_TEST(throws([&] { unsized = A * y; }, {"sparse product", "20", "21"}));
    BOOST_TEST(throws([&] { unsized = A * reals(sibling_queues(2), 20); }, {"1 devices", "2"}));
    BOOST_TEST(throws([&] { unsized = A * reals({make_cold_queue()}, 20); }, {"contexts"}));
    BOOST_TEST(throws([&] { unsized = vex::SpMat<double>() * x; }, {"no devices"}));
    BOOST_TEST(holds(y, small_numbers(21)));
    BOOST_TEST(unsized.nparts() == 0U);

    BOOST_TEST(throws([&] { host.on<vex::sparse::ell<double>>(sibling_queues(2)); }, {"one device"}));
    BOOST_TEST(throws([&] { vex::make_inline(host.on(sibling_queues(2)) * x); }, {"one device"}));
}

BOOST_AUTO_TEST_SUITE_END()
