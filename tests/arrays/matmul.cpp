#include "support/process.hpp"
#include "support/products.hpp"

#include <vexil/vexil.hpp>

#include <complex>
#include <fstream>
#include <iterator>

namespace test::of_products {

using vex::_, vex::extents, vex::range;

namespace {

/// The edges of tiles, strips and slabs; tiny matrices and vectors; and inner axes that are cut into
/// stretches.
constexpr auto product_samples = std::to_array<product_extents>({{1, 64, 32, 64},
                                                                 {2, 67, 35, 130},
                                                                 {1, 50, 259, 390},
                                                                 {1, 40, 5'001, 40},
                                                                 {300, 3, 4, 5},
                                                                 {1, 3, 40'000, 2},
                                                                 {1, 70, 1, 45},
                                                                 {1, 70, 0, 45},
                                                                 {0, 7, 3, 45},
                                                                 {2, 0, 3, 45}});

bool has_loaded(std::string_view library) {
    std::ifstream maps("/proc/self/maps");
    return std::string(std::istreambuf_iterator<char>(maps), {}).find(library) != std::string::npos;
}

const helper multiplies_no_matrices("multiplies_no_matrices", [] {
    vex::vector<float> x(make_queues(), 10, 1.0F);
    x = x * x;
    std::cout << (has_loaded("libopenblas") || has_loaded("libcublas") ? "loaded" : "spared");
});

} // namespace

BOOST_AUTO_TEST_SUITE(matmul)

BOOST_AUTO_TEST_CASE(kernels_give_the_serial_product) {
    for_each_plan(tuned_shapes(), [](const queue_list& queues) {
        const scoped_variable no_library("VEXIL_BLAS", "0");
        for (const product_extents& size : product_samples)
            BOOST_TEST(multiplies_rightly<float>(queues, size));
        BOOST_TEST(multiplies_rightly<float>(queues, product_samples[1], true));
    });
}

BOOST_AUTO_TEST_CASE(libraries_give_the_serial_product) {
    const scoped_variable library("VEXIL_BLAS", "1");
    const queue_list queues = make_queues();
    for (const product_extents& size : product_samples)
        for (const bool is_transposed : {false, true})
            BOOST_TEST(multiplies_rightly<float>(queues, size, is_transposed));
    BOOST_TEST(multiplies_rightly<double>(queues, product_samples[1]));
}

// TF32 would drop the last of these digits.
BOOST_AUTO_TEST_CASE(floats_keep_all_their_digits) {
    const scoped_variable library("VEXIL_BLAS", "1");
    const queue_list queues = make_queues();
    constexpr std::size_t n = 256;
    const vex::multi_array<float, 2> a(queues, extents[n][n], 1 + 0x1p-22F);
    const auto diagonal = [](std::size_t i) { return i % (n + 1) == 0 ? 1.0F : 0.0F; };
    const vex::multi_array<float, 2> unit(queues, extents[n][n], tabulate(n * n, diagonal));
    BOOST_TEST(holds(vex::vector<float>(vex::matmul(a, unit)), items_of(a)));
}

BOOST_AUTO_TEST_CASE(long_sums_do_not_stall) {
    constexpr std::size_t n = 20'000'000;
    const vex::vector<float> one(make_queues(), 1, 1.0F);
    const auto ones = vex::broadcast_to(one, extents[n]);
    BOOST_TEST(holds(vex::vector<float>(vex::matmul(ones, ones)), {2e7F}));
}

BOOST_AUTO_TEST_CASE(other_types_follow_the_rules_of_c) {
    const queue_list queues = make_queues();
    BOOST_TEST((multiplies_rightly<signed char, int>(queues, {1, 50, 3'000, 40})));
    BOOST_TEST((multiplies_rightly<vex::float16, float>(queues, {1, 50, 100, 40})));

    const vex::multi_array<int, 2> large(queues, extents[2][2], 50'000);
    BOOST_TEST(holds(vex::vector<std::int64_t>(vex::matmul(large, large)),
                     std::vector<std::int64_t>(4, 5'000'000'000)));

    using complex = std::complex<double>;
    const auto item = [](std::size_t i) {
        return complex(static_cast<int>(i % 5), 1 - static_cast<int>(i % 7));
    };
    const vex::multi_array<complex, 2> a(queues, extents[9][20], tabulate(180, item));
    const vex::multi_array<complex, 2> b(queues, extents[20][11], tabulate(220, item));
    const auto wanted = serial_product<complex>(
        {1, 9, 20, 11}, [&](auto, auto i, auto k) { return item(20 * i + k); },
        [&](auto, auto k, auto j) { return item(11 * k + j); });
    for (const char* choice : {"0", "1"}) {
        const scoped_variable library("VEXIL_BLAS", choice);
        BOOST_TEST(holds(vex::vector<complex>(vex::matmul(a, b)), wanted));
    }
}

BOOST_AUTO_TEST_CASE(views_and_expressions_are_factors_on_any_devices) {
    for_each_layout({plan{}}, [](const queue_list& queues) {
        constexpr std::size_t m = 90;
        constexpr std::size_t n = 37;
        const auto a = small_array<float, 2>(queues, {m, n});
        const vex::vector<float> x(queues, random_between<float>(-3, 3, n));
        const auto at = [items = items_of(a)](std::size_t i, std::size_t j) { return items[i * n + j]; };
        const auto plain = [&](std::size_t, std::size_t i, std::size_t j) { return at(i, j); };
        const auto turned = [&](std::size_t, std::size_t i, std::size_t j) { return at(j, i); };
        const auto column = [items = download(x)](std::size_t, std::size_t i, std::size_t) {
            return items[i];
        };

        const vex::multi_array<float, 2> gram = vex::matmul(vex::transpose(a), a + 1);
        BOOST_TEST(holds(gram.vec(), serial_product<float>({1, n, m, n}, turned, [&](auto, auto i, auto j) {
                             return at(i, j) + 1;
                         })));

        const vex::vector<float> c = vex::matmul(a, vex::transpose(a));
        BOOST_TEST(holds(c, serial_product<float>({1, m, n, m}, plain, turned)));

        const vex::vector<float> y = vex::matmul(a, x);
        const std::vector<float> wanted = serial_product<float>({1, m, n, 1}, plain, column);
        BOOST_TEST(holds(y, wanted));
        BOOST_TEST(
            holds(vex::vector<float>(vex::matmul(y, a)),
                  serial_product<float>({1, 1, m, n}, [&](auto, auto, auto i) { return wanted[i]; }, plain)));

        const vex::vector<float> strided =
            vex::matmul(a(range(m - 1, -2, 0), range(1, n)), a(range(2, n + 1), range(0, 3, n)));
        BOOST_TEST(holds(strided, serial_product<float>(
                                      {1, 45, n - 1, 13},
                                      [&](auto, auto i, auto j) { return at(m - 1 - 2 * i, j + 1); },
                                      [&](auto, auto i, auto j) { return at(i + 2, 3 * j); })));
    });
}

BOOST_AUTO_TEST_CASE(a_costly_factor_is_stored_for_a_large_product) {
    const queue_list queues = make_queues();
    const auto a = small_array<float, 2>(queues, {520, 3});
    const auto at = [items = items_of(a)](std::size_t i, std::size_t k) { return items[3 * i + k]; };
    BOOST_TEST(holds(vex::vector<float>(vex::matmul(fabs(a), vex::transpose(a))),
                     serial_product<float>(
                         {1, 520, 3, 520}, [&](auto, auto i, auto k) { return std::abs(at(i, k)); },
                         [&](auto, auto k, auto j) { return at(j, k); })));
}

BOOST_AUTO_TEST_CASE(batches_broadcast) {
    for_each_layout({plan{}}, [](const queue_list& queues) {
        BOOST_TEST(multiplies_rightly<float>(queues, {5, 9, 7, 8}));
        BOOST_TEST(multiplies_rightly<float>(queues, {1, 9, 7, 8}));
        const auto a = small_array<float, 4>(queues, {3, 1, 6, 5});
        const auto b = small_array<float, 3>(queues, {4, 5, 7}, 2);
        const auto left = [items = items_of(a)](std::size_t batch, std::size_t i, std::size_t k) {
            return items[batch * 30 + i * 5 + k];
        };
        const auto right = [items = items_of(b)](std::size_t batch, std::size_t k, std::size_t j) {
            return items[batch * 35 + k * 7 + j];
        };

        const vex::multi_array<float, 4> c = vex::matmul(a, b);
        BOOST_TEST((c.shape() == std::array<std::size_t, 4>{3, 4, 6, 7}));
        BOOST_TEST(
            holds(c.vec(), serial_product<float>(
                               {12, 6, 5, 7}, [&](auto t, auto i, auto k) { return left(t / 4, i, k); },
                               [&](auto t, auto k, auto j) { return right(t % 4, k, j); })));
        BOOST_TEST(holds(
            vex::vector<float>(vex::matmul(a, b(2))),
            serial_product<float>({3, 6, 5, 7}, left, [&](auto, auto k, auto j) { return right(2, k, j); })));
        BOOST_TEST(holds(
            vex::vector<float>(vex::matmul(a(1, 0), b)),
            serial_product<float>({4, 6, 5, 7}, [&](auto, auto i, auto k) { return left(1, i, k); }, right)));
    });
}

BOOST_AUTO_TEST_CASE(a_product_may_overwrite_its_factor_and_be_used_twice) {
    vex::multi_array<float, 2> a(make_queues(), extents[2][2], {1, 2, 3, 4});
    a = vex::matmul(a, a);
    BOOST_TEST(holds(a.vec(), {7, 10, 15, 22}));
    const auto square = vex::matmul(a, a);
    a += square - square / 2;
    BOOST_TEST(holds(a.vec(), {106.5, 155, 232.5, 339}));
}

BOOST_AUTO_TEST_CASE(products_never_wait_and_can_be_recorded) {
    for (const char* choice : {"0", "1"})
        for (const std::size_t devices : {1, 3}) {
            const scoped_variable library("VEXIL_BLAS", choice);
            const queue_list queues = make_queues(devices);
            const auto a = small_array<float, 2>(queues, {90, 37});
            const auto b = small_array<float, 2>(queues, {37, 37}, 2);
            vex::multi_array<float, 2> called(queues, extents[37][37], 0.0F);
            vex::multi_array<float, 2> replayed = called;
            const auto step = [&](auto& sum) { sum += vex::matmul(vex::transpose(a), vex::matmul(a, b)); };

            const vex::recording recorded = vex::record(queues, [&] { step(replayed); });
            recorded.replay(2);
            const std::size_t waits = vex::backend::get_statistics(queues).waits;
            step(called);
            step(called);
            BOOST_TEST(vex::backend::get_statistics(queues).waits == waits);
            BOOST_TEST(holds(replayed.vec(), items_of(called)));
        }
}

BOOST_AUTO_TEST_CASE(tensordot_sums_over_any_axes) {
    for_each_layout({plan{}}, [](const queue_list& queues) {
        const auto a = small_array<float, 3>(queues, {3, 4, 5});
        const auto b = small_array<float, 3>(queues, {4, 3, 2}, 2);
        const std::vector<float> wanted = serial_product<float>(
            {1, 5, 12, 2}, [items = items_of(a)](auto, auto i, auto k) { return items[k * 5 + i]; },
            [items = items_of(b)](auto, auto k, auto j) { return items[(k % 4 * 3 + k / 4) * 2 + j]; });
        const vex::multi_array<float, 2> c = vex::tensordot(a, b, {1, 0}, {0, 1});
        BOOST_TEST(holds(c.vec(), wanted));
        BOOST_TEST(holds(vex::vector<float>(vex::tensordot(vex::transpose(a), b)), wanted));

        vex::vector<float> flat(queues, 10);
        flat = vex::tensordot(a.slice[_](a.vec()), b.slice[_](b.vec()), vex::axes_pairs(1, 0, 0, 1));
        BOOST_TEST(holds(flat, wanted));

        const vex::vector<float> x(queues, {1, 2, 3});
        BOOST_TEST(holds(vex::vector<float>(vex::tensordot(x, x, 0)), {1, 2, 3, 2, 4, 6, 3, 6, 9}));
    });
}

BOOST_AUTO_TEST_CASE(shapes_that_do_not_match_are_named) {
    const queue_list queues = make_queues();
    const vex::multi_array<float, 3> a(queues, extents[2][3][4], 1.0F);
    const vex::multi_array<float, 3> b(queues, extents[5][4][3], 1.0F);
    vex::vector<float> c;
    BOOST_TEST(throws([&] { c = vex::matmul(a, a); }, {"matmul", "(2, 3, 4)", "4 columns", "3 rows"}));
    BOOST_TEST(throws([&] { c = vex::matmul(a, b); }, {"(2, 3, 4)", "(5, 4, 3)", "equal or 1"}));
    BOOST_TEST(throws([&] { c = vex::tensordot(a, b, 1); }, {"axis 2", "(2, 3, 4)", "axis 0", "(5, 4, 3)"}));
    BOOST_TEST(throws([&] { c = vex::tensordot(a, b, {1, 1}, {2, 2}); }, {"named twice"}));
    BOOST_TEST(throws([&] { c = vex::tensordot(a, b, {1, 2}, {2}); }, {"2 axes", "but 1"}));
    BOOST_TEST(throws([&] { c = vex::tensordot(a, b, vex::axes_pairs(3, 0)); }, {"no axis 3"}));
}

BOOST_AUTO_TEST_CASE(other_programs_load_no_library) {
    BOOST_TEST(run(multiplies_no_matrices).output == "spared");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(wide_matmul, *boost::unit_test::precondition(is_long_run))

BOOST_AUTO_TEST_CASE(random_sizes_give_the_serial_product) {
    std::mt19937 engine(5);
    const auto extent = [&](unsigned most_bits) {
        const unsigned most = 2U << engine() % most_bits;
        return std::size_t{1} + engine() % most;
    };
    for (const char* choice : {"0", "1"}) {
        const scoped_variable library("VEXIL_BLAS", choice);
        for (std::size_t round = 0; round < 60; ++round) {
            const product_extents size{extent(3), extent(9), extent(9), extent(9)};
            BOOST_TEST(multiplies_rightly<float>(make_queues(1 + round % 3), size, round % 2 == 0));
        }
        BOOST_TEST(multiplies_rightly<float>(make_queues(), {3, 1'028, 20, 772}));
        BOOST_TEST(multiplies_rightly<double>(make_queues(), {3, 1'027, 17, 771}, true));
        BOOST_TEST((multiplies_rightly<vex::bfloat16, float>(make_queues(), {2, 200, 90, 136})));
        BOOST_TEST(multiplies_rightly<std::int64_t>(make_queues(), {2, 200, 90, 136}));
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace test::of_products
