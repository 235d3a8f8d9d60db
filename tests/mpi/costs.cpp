// The cost model of docs/mpi.md, against the counters.
#include "mpi/ranks.hpp"
#include "support/graphs.hpp"

#include <vexil/vexil.hpp>

using namespace test;

class rank_costs {
public:
    /// Besides its meetings, the work brings this rank at most so many bytes, in so many messages.
    verdict takes(const std::function<void()>& work, std::size_t collectives, std::size_t messages = 0,
                  std::size_t bytes = 0) const {
        constexpr std::size_t notice_bytes = 128;
        const vex::mpi::traffic counted = traffic_of(context, work);
        const std::size_t meetings = others == 0 ? 0 : collectives;
        if (counted.collectives == meetings && counted.messages_received <= messages &&
            counted.bytes_received <= meetings * others * notice_bytes + bytes)
            return true;
        return failure(counted.collectives, " collectives, ", counted.messages_received, " messages and ",
                       counted.bytes_received, " bytes");
    }

    const vex::mpi::Context context = make_world();
    const std::size_t others = context.ranks() - 1;
};

BOOST_FIXTURE_TEST_SUITE(mpi_costs, rank_costs, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(a_scan_or_a_reduction_is_one_meeting_at_any_size) {
    for (const std::size_t size : {1000, 1'000'000}) {
        vex::vector<int> items(context, size);
        vex::vector<int> keys(context, random_runs(size, 10));
        BOOST_TEST(takes([&] { items = keys + 1; }, 0));
        BOOST_TEST(takes([&] { vex::Reductor<int>{context}(items); }, 1));
        BOOST_TEST(takes([&] { vex::inclusive_scan(items, items); }, 1));
        BOOST_TEST(takes([&] { vex::inclusive_scan_by_key(keys, items, items); }, 2));
        BOOST_TEST(takes([&] { download(items); }, 2, 0, 4 * size));
    }
}

BOOST_AUTO_TEST_CASE(compaction_and_sorts_move_each_item_at_most_once) {
    constexpr std::size_t size = 1 << 20;
    const std::size_t own_bytes = 4 * (size / (others + 1) + 16);
    vex::vector<int> keys(context, random_items<int>(size));
    vex::vector<int> kept;
    BOOST_TEST(
        takes([&] { vex::copy_if(keys, vex::element_index() >= size / 2, kept); }, 2, 2, own_bytes / 2));

    constexpr std::size_t most_rounds = 5;
    constexpr std::size_t round_bytes = 16 << 10;
    const vex::mpi::traffic sorting = traffic_of(context, [&] { vex::sort(keys); });
    BOOST_TEST(sorting.collectives <= 6 * most_rounds + 1);
    BOOST_TEST(sorting.messages_received == others);
    BOOST_TEST(sorting.bytes_received <=
               own_bytes * others / (others + 1) * 101 / 100 + most_rounds * (others + 1) * round_bytes);
}

// Along a path, a rank needs one value from the rank before it.
BOOST_AUTO_TEST_CASE(graphs_and_matrices_exchange_only_what_is_needed) {
    constexpr std::size_t size = 10'000;
    const vex::graph<double> g = path_graph(size).on(context);
    BOOST_TEST(takes([&] { vex::pagerank<double>(g, 1); }, 2, 1, sizeof(double)));
    BOOST_TEST(traffic_of(context, [&] { vex::bfs(g, 0); }).bytes_received < size);

    const std::vector<std::size_t> ptr = tabulate(size + 1, [](std::size_t row) { return row; });
    const std::vector<std::size_t> col = tabulate(size, [](std::size_t row) { return (row + 1) % size; });
    const std::vector<double> ones(size, 1);
    const vex::SpMat<double> shift(context, size, size, ptr.data(), col.data(), ones.data());
    const vex::vector<double> x(context, ones);
    vex::vector<double> y;
    BOOST_TEST(takes([&] { y = shift * x; }, 1, 1, sizeof(double)));
}

BOOST_AUTO_TEST_SUITE_END()
