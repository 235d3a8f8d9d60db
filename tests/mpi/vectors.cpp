// Vectors, primitives and sparse products across ranks.
#include "mpi/ranks.hpp"
#include "support/items.hpp"
#include "support/matrices.hpp"
#include "support/serial.hpp"

#include <vexil/vexil.hpp>

#include <map>
#include <ranges>

using namespace test;

namespace {

// With the smaller ones, some ranks hold nothing.
constexpr std::array<std::size_t, 5> sizes_on_ranks{0, 1, 17, 49, 100'003};

/// Half of them are equal, and the last quarter are the least.
std::vector<int> skewed_keys(std::size_t size) {
    std::vector<int> keys = random_between(0, 2000, size);
    for (std::size_t i = 0; i < size; ++i)
        keys[i] = 4 * i >= 3 * size ? -keys[i] : std::min(keys[i], 1000);
    return keys;
}

/// The same for the ranks of a node.
std::size_t node_id() {
    std::string name(MPI_MAX_PROCESSOR_NAME, ' ');
    int length = 0;
    MPI_Get_processor_name(name.data(), &length);
    return std::hash<std::string>{}(name.substr(0, length));
}

} // namespace

BOOST_AUTO_TEST_SUITE(mpi_vectors, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(scans_and_reductions_fold_the_ranks_in_order) {
    for (const std::size_t size : sizes_on_ranks) {
        BOOST_TEST_INFO_SCOPE(size << " items");
        const std::vector<affine> maps = random_maps(size);
        const std::vector<int> keys = random_runs(size, 30'000);
        const vex::vector<affine> items(world(), maps);
        const vex::vector<int> runs(world(), keys);
        vex::vector<affine> output(world(), size);
        vex::vector<int> heads;

        vex::exclusive_scan(items, output, first_map, compose());
        BOOST_TEST(holds(output, serial::exclusive_scan(maps, first_map, compose())));
        if (size > 0)
            BOOST_TEST(
                (vex::Reductor<affine, compose>(world())(items) == serial::fold(maps, {1, 0}, compose())));
        vex::inclusive_scan_by_key(runs, items, output, same_key, compose());
        BOOST_TEST(holds(output, serial::inclusive_scan_by_key(keys, maps, compose())));
        vex::reduce_by_key(runs, items, heads, output, same_key, compose());
        BOOST_TEST(holds(heads, serial::run_heads(keys, keys)));
        BOOST_TEST(holds(output, serial::run_totals(keys, maps, compose())));
    }
}

BOOST_AUTO_TEST_CASE(skewed_keys_are_compacted_and_sorted_stably) {
    for (const std::size_t size : sizes_on_ranks) {
        BOOST_TEST_INFO_SCOPE(size << " items");
        std::vector<int> host = skewed_keys(size);
        vex::vector<int> keys(world(), host);
        vex::vector<int> kept;
        std::vector<int> negative;
        vex::copy_if(keys, keys < 0, kept);
        std::ranges::copy_if(host, std::back_inserter(negative), [](int key) { return key < 0; });
        BOOST_TEST(holds(kept, negative));

        std::vector<int> order = tabulate(size, [](std::size_t i) { return static_cast<int>(i); });
        vex::vector<int> indices(world(), order);
        std::ranges::stable_sort(order, {}, [&](int i) { return host[i]; });
        for (const std::size_t count : {size / 100, size / 2}) {
            vex::vector<int> least;
            vex::top_k(keys, count, kept, least, vex::less<>());
            BOOST_TEST(holds(least, tabulate(count, [&](std::size_t i) { return order[i]; })));
        }

        vex::sort_by_key(keys, indices);
        std::ranges::sort(host);
        BOOST_TEST(holds(keys, host));
        BOOST_TEST(holds(indices, order));
    }
}

BOOST_AUTO_TEST_CASE(a_sum_of_floats_repeats_and_is_the_same_on_every_rank) {
    const vex::vector<float> items(world(), random_between<float>(1, 1 << 20, 100'003));
    const auto bits = [&] {
        return std::to_string(std::bit_cast<unsigned>(vex::Reductor<float>(world())(items)));
    };
    const std::string first = on_every_rank(bits());
    for (int n = 0; n < 5; ++n)
        BOOST_TEST(bits() == first);
}

BOOST_AUTO_TEST_CASE(each_rank_gives_and_takes_only_its_own_items) {
    const auto share_of = [](int rank) { return random_items<int>(rank == 1 ? 0 : 1000 * rank + 700, rank); };
    std::vector<int> all;
    for (int rank = 0; rank < world().ranks(); ++rank)
        std::ranges::copy(share_of(rank), std::back_inserter(all));
    vex::vector<int> items = vex::mpi::concatenate(world(), share_of(world().rank()));
    BOOST_TEST(holds(items, all));

    const auto range = world().own_range(items.size());
    const auto begin = static_cast<std::ptrdiff_t>(range.first);
    const auto end = static_cast<std::ptrdiff_t>(range.second);
    std::vector<int> own(end - begin);
    const auto read_own = [&] { vex::copy(items.begin() + begin, items.begin() + end, own.begin()); };
    BOOST_TEST(traffic_of(world(), [&] { world().locally(read_own); }).collectives == 0U);
    BOOST_TEST(holds(own, {all.begin() + begin, all.begin() + end}));

    std::ranges::fill(own, 5);
    vex::copy(own.begin(), own.end(), items.begin() + begin);
    BOOST_TEST(holds(items, std::vector<int>(all.size(), 5)));
    for (std::size_t d = 0; d < world().size(); ++d)
        BOOST_TEST(
            (world().owns(d) ? items.map(d)[0] == 5 : bool(throws([&] { items.map(d); }, {"another rank"}))));
}

BOOST_AUTO_TEST_CASE(the_ranks_of_a_node_divide_its_devices) {
    const std::size_t devices = vex::device_list(wanted_devices(), driver()).size();
    const auto ranks = static_cast<std::size_t>(world().ranks());
    const vex::mpi::Context divided(MPI_COMM_WORLD, wanted_devices(), {}, driver());
    const vex::mpi::Context all(MPI_COMM_WORLD, wanted_devices(), {.devices = vex::mpi::device_choice::all},
                                driver());
    BOOST_TEST(all.size() == devices * ranks);

    std::map<std::size_t, std::size_t> ranks_of_node;
    for (const std::size_t node : vex::mpi::concatenate(world(), std::vector{node_id()}))
        ++ranks_of_node[node];
    std::size_t expected = 0;
    for (const auto& [node, count] : ranks_of_node)
        expected += std::max(devices, count);
    BOOST_TEST(divided.size() == expected);

    std::vector<int> host = skewed_keys(5000);
    vex::vector<int> keys(all, host);
    vex::vector<int> values(all, host);
    vex::sort_by_key(keys, values);
    std::ranges::sort(host);
    BOOST_TEST(holds(values, host));
}

// Each rank lists only its own rows. Row i has a 1 in column i + 1 and a 2 in column 7 * i.
BOOST_AUTO_TEST_CASE(a_sparse_product_fetches_the_items_that_its_rows_use) {
    for (const std::size_t size : {1, 20, 5000}) {
        const auto range = world().own_range(size);
        std::vector<std::size_t> ptr{0};
        std::vector<std::size_t> col;
        for (std::size_t row = 0; row < size; ++row) {
            if (row >= range.first && row < range.second)
                col.insert(col.end(), {(row + 1) % size, 7 * row % size});
            ptr.push_back(col.size());
        }
        const std::vector<double> val =
            tabulate(col.size(), [](std::size_t k) { return k % 2 == 0 ? 1.0 : 2.0; });
        const vex::SpMat<double> matrix(world(), size, size, ptr.data(), col.data(), val.data());
        BOOST_TEST(matrix.nonzeros() == 2 * size);

        const std::vector<double> x = random_between<double>(0, 99, size);
        const vex::vector<double> y = matrix * vex::vector<double>(world(), x);
        BOOST_TEST(
            holds(y, tabulate(size, [&](std::size_t i) { return x[(i + 1) % size] + 2 * x[7 * i % size]; })));
    }
}

BOOST_AUTO_TEST_CASE(a_sparse_matrix_is_built_changed_and_turned_across_ranks) {
    using reals = vex::vector<double>;
    using ints = vex::vector<int>;
    for (const std::size_t size : {1, 700}) {
        host_matrix host = skewed_matrix(size, size + 9);
        const host_triplets given = triplets_of(host).shuffled();
        vex::SpMat<double> by_rows(world(), size, size + 9, ints(world(), host.ptr), ints(world(), host.col),
                                   0.0);
        vex::SpMat<double> assembled(vex::from_triplets, world(), size, size + 9, ints(world(), given.row),
                                     given.col, 0.0);
        by_rows.set_values(reals(world(), host.val));
        assembled.set_values(given.val);
        for (const vex::SpMat<double>& matrix : {by_rows, assembled}) {
            BOOST_TEST(holds(matrix.diagonal(), host.diagonal()));
            BOOST_TEST(holds(reals(vex::transpose(matrix) * reals(world(), small_numbers(size))),
                             given.transposed().by_rows() * small_numbers(size)));
        }
    }
}

BOOST_AUTO_TEST_CASE(every_rank_hears_of_a_bad_entry) {
    std::vector<int> columns(600);
    columns[555] = 7;
    BOOST_TEST(throws([&] { vex::SpMat<double>(vex::from_triplets, world(), 1, 7, 0, columns, 1.0); },
                      {"triplet 555"}));
    const vex::mpi::Context context = make_world();
    const auto build = [&] {
        vex::SpMat<double>(context, 600, 7, vex::element_index(), vex::vector<int>(context, columns), 1.0);
    };
    BOOST_TEST(throws(build, {"entry 555, in row 555, has column 7"}));
}

BOOST_AUTO_TEST_SUITE_END()

// It needs two ranks and 16 GB.
BOOST_AUTO_TEST_SUITE(large_mpi, *boost::unit_test::precondition(is_long_run))

BOOST_AUTO_TEST_CASE(more_than_2_GiB_pass_between_two_ranks) {
    constexpr std::size_t half = (std::size_t{1} << 28) + 4096;
    const vex::mpi::Context context = make_world({.round_bytes = SIZE_MAX});
    vex::vector<std::uint64_t> keys(context, 2 * half);
    keys = 2 * half - 1 - vex::element_index();
    BOOST_TEST(traffic_of(context, [&] { vex::sort(keys); }).bytes_received > std::size_t{1} << 31);
    BOOST_TEST(vex::Reductor<std::size_t>(context)(keys != vex::element_index()) == 0U);

    vex::backend::release_pooled_memory(context);
    std::vector<std::uint64_t> first(half);
    vex::copy(keys.begin(), keys.begin() + half, first.begin());
    BOOST_TEST(std::ranges::equal(first, std::views::iota(std::size_t{0}, half)));
}

BOOST_AUTO_TEST_SUITE_END()
