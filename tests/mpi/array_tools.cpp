// Products, lines and NumPy's files across ranks.
#include "mpi/ranks.hpp"
#include "support/process.hpp"
#include "support/products.hpp"

#include <vexil/vexil.hpp>

using namespace test;

BOOST_AUTO_TEST_SUITE(mpi_array_tools, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(products_share_rows_batches_or_the_inner_axis) {
    BOOST_TEST(multiplies_rightly<float>(world(), {5, 9, 7, 8}));

    constexpr std::size_t m = 90;
    constexpr std::size_t n = 37;
    const auto a = small_array<float, 2>(world(), {m, n});
    const auto plain = [items = items_of(a)](auto, std::size_t i, std::size_t j) { return items[i * n + j]; };
    const auto turned = [&](auto, std::size_t i, std::size_t j) { return plain(0, j, i); };
    BOOST_TEST(holds(vex::vector<float>(vex::matmul(a, vex::transpose(a))),
                     serial_product<float>({1, m, n, m}, plain, turned)));
    BOOST_TEST(holds(vex::vector<float>(vex::matmul(vex::transpose(a), a)),
                     serial_product<float>({1, n, m, n}, turned, plain)));
}

BOOST_AUTO_TEST_CASE(lines_may_cross_the_ranks) {
    vex::multi_array<int, 2> a(world(), vex::extents[4][2], {4, 1, 3, 3, 2, 0, 1, 2});
    vex::sort(a, 0);
    BOOST_TEST(holds(a.vec(), {1, 0, 2, 1, 3, 2, 4, 3}));
    a = vex::inclusive_scan(a, 0);
    BOOST_TEST(holds(a.vec(), {1, 0, 3, 1, 6, 3, 10, 6}));
}

BOOST_AUTO_TEST_CASE(one_file_is_written_and_each_rank_reads_its_rows) {
    const scratch_folder folder;
    const std::string path = on_every_rank(folder.path() / "a.npy");
    const auto a = small_array<float, 2>(world(), {70, 3});
    vex::save_npy(path, a);
    BOOST_TEST(holds(vex::load_npy<float, 2>(world(), path).vec(), items_of(a)));

    // Only the last rank meets the item that does not fit.
    vex::multi_array<float, 2> b = a;
    b(69, 2) = 0.5F;
    vex::save_npy(path, b);
    BOOST_TEST(throws([&] { vex::load_npy<int, 2>(make_world(), path); }, {"item 209 is 0.5"}));
    BOOST_TEST(throws([&] { vex::save_npy(path + "/b.npy", vex::vector<int>(make_world(), 5, 1)); },
                      {"cannot write"}));
}

BOOST_AUTO_TEST_SUITE_END()
