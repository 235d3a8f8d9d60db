// Sizes past 2^31 and 2^32, for a GPU with 80 GB. The suite needs $VEXIL_TEST_LONG.
//
// Inputs repeat with a period that does not divide 2^32, so that an index that wraps reads a wrong item.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/serial.hpp"

#include <vexil/graph.hpp>
#include <vexil/vexil.hpp>

#include <cstring>

using namespace test;

namespace {

using bytes = vex::vector<std::uint8_t>;

constexpr std::size_t size = (std::size_t{1} << 32) + 12'345;
constexpr std::size_t period = 251;

/// Item i is `i % period`.
bytes sawtooth(const queue_list& queues) {
    bytes items(queues, size);
    items = vex::element_index() % period;
    return items;
}

std::vector<std::uint8_t> host_sawtooth(std::size_t periods) {
    return tabulate(periods * period, [](std::size_t i) { return static_cast<std::uint8_t>(i % period); });
}

/// Compares every item on the host, a piece at a time.
verdict repeats(const bytes& items, const std::vector<std::uint8_t>& pattern) {
    if (items.size() != size) return failure("there are ", items.size(), " items");

    std::vector<std::uint8_t> piece(pattern.size());
    for (auto first = items.begin(); first != items.end();) {
        const auto last = first + std::min(std::ssize(piece), items.end() - first);
        vex::copy(first, last, piece.begin());
        if (std::memcmp(piece.data(), pattern.data(), static_cast<std::size_t>(last - first)) != 0)
            return failure("an item in [", first.index(), ", ", last.index(), ") is wrong");
        first = last;
    }
    return true;
}

/// Sums of bytes come round again after 256 periods. This many make a piece of 64 MB.
constexpr std::size_t periods_per_piece = 256 * std::size_t{1024};

/// The sum of the first `count` items of the sawtooth, on the host or in an expression.
template <class Count>
auto sum_of_first(const Count& count) {
    return count / period * (period * (period - 1) / 2) + count % period * (count % period - 1) / 2;
}

verdict allows_huge_buffers(boost::unit_test::test_unit_id) {
    return holds_or_skips(make_queues()[0].device().traits().max_buffer_bytes >= 35'000'000'000,
                          "it needs 35 GB in one buffer");
}

} // namespace

BOOST_AUTO_TEST_SUITE(large, *boost::unit_test::precondition(is_long_run))

BOOST_AUTO_TEST_CASE(assignment_and_scan_reach_every_item) {
    const std::vector<std::uint8_t> pattern = host_sawtooth(periods_per_piece);
    const std::vector<std::uint8_t> scanned = serial::inclusive_scan(pattern);
    for_each_plan(tuned_shapes(), [&](const queue_list& queues) {
        bytes items = sawtooth(queues);
        BOOST_TEST(repeats(items, pattern));
        vex::inclusive_scan(items, items);
        BOOST_TEST(repeats(items, scanned));
    });
}

BOOST_AUTO_TEST_CASE(a_scan_of_words_reaches_every_item) {
    for (const std::size_t partitions : {1, 2}) {
        const queue_list queues = make_queues(partitions);
        vex::vector<std::uint32_t> sums(queues, size);
        vex::exclusive_scan(sawtooth(queues), sums);

        const vex::Reductor<std::size_t> count(queues);
        BOOST_TEST(count(sums == vex::cast<std::uint32_t>(sum_of_first(vex::element_index()))) == size);
    }
}

BOOST_AUTO_TEST_CASE(reductions_reach_the_last_item) {
    for_each_plan(tuned_shapes(), [](const queue_list& queues) {
        bytes items(queues, (std::size_t{1} << 32) + 5);
        items = 1;
        items[items.size() - 1] = 200;
        const vex::Reductor<std::uint8_t, vex::MAX> max(queues);
        const vex::Reductor<std::uint64_t> sum(queues);
        BOOST_TEST(max(items) == 200);
        BOOST_TEST(sum(items) == items.size() + 199);
    });
}

BOOST_AUTO_TEST_CASE(scan_by_key_reaches_every_item) {
    const queue_list queues = make_queues();
    bytes positions(queues, size);
    vex::exclusive_scan_by_key(vex::element_index() / period, 1, positions);
    BOOST_TEST(repeats(positions, host_sawtooth(periods_per_piece)));
}

BOOST_AUTO_TEST_CASE(two_billion_items_in_eight_runs_give_eight_groups) {
    for_each_plan(tuned_shapes(), [](const queue_list& queues) {
        bytes keys(queues, std::size_t{1} << 31);
        keys = vex::element_index() >> 28;
        bytes run_keys;
        vex::vector<std::uint32_t> counts;
        BOOST_TEST(vex::reduce_by_key(keys, 1, run_keys, counts) == 8U);
        BOOST_TEST(holds(run_keys, {0, 1, 2, 3, 4, 5, 6, 7}));
        BOOST_TEST(holds(counts, std::vector<std::uint32_t>(8, 1U << 28)));
    });
}

BOOST_AUTO_TEST_CASE(one_run_may_hold_more_than_four_billion_items) {
    const queue_list queues = make_queues();
    const bytes values = sawtooth(queues);
    vex::vector<int> run_keys(queues, 1);
    vex::vector<std::uint64_t> totals(queues, 1);
    BOOST_TEST(vex::reduce_by_key_into(values * 0, values, run_keys, totals) == 1U);
    BOOST_TEST(holds(totals, {sum_of_first(size)}));
}

BOOST_AUTO_TEST_CASE(there_may_be_more_than_four_billion_runs) {
    const std::vector<std::uint8_t> pattern = host_sawtooth(periods_per_piece);
    const queue_list queues = make_queues();
    const bytes items = sawtooth(queues);
    bytes run_keys;
    bytes totals;
    BOOST_TEST(vex::reduce_by_key(items, items, run_keys, totals) == size);
    BOOST_TEST(repeats(run_keys, pattern));
    BOOST_TEST(repeats(totals, pattern));
}

BOOST_AUTO_TEST_CASE(more_than_four_billion_keys_sort) {
    // An odd factor permutes the words, so the sorted keys are 0, 0, 1, 1... and then each word once.
    constexpr std::size_t repeated = size - (std::size_t{1} << 32);
    const queue_list queues = make_queues();
    const vex::Reductor<std::size_t> count(queues);
    const auto i = vex::element_index();
    const auto sorted = if_else(i < 2 * repeated, i / 2, i - repeated);
    const auto shuffled = if_else(i < repeated, i, vex::cast<std::uint32_t>(i * 2654435761U));
    VEX_FUNCTION(bool, lower, (std::uint32_t, a)(std::uint32_t, b), return a < b;);

    vex::vector<std::uint32_t> keys(queues, size);
    keys = shuffled;
    vex::sort(keys);
    BOOST_TEST(count(keys == sorted) == size);

    keys = shuffled;
    vex::sort(keys, lower);
    BOOST_TEST(count(keys == sorted) == size);

    vex::vector<std::size_t> positions;
    vex::upper_bound(keys, vex::vector<std::uint32_t>(queues, {0U, ~0U}), positions);
    BOOST_TEST(holds(positions, {2, size}));
}

BOOST_AUTO_TEST_CASE(a_sort_of_more_than_four_billion_pairs_is_stable) {
    const queue_list queues = make_queues();
    const auto i = vex::element_index();
    bytes keys(queues, size);
    keys = i % 1'000'003 == 0; // leaves more than 2^32 with one digit
    bytes values = sawtooth(queues);
    vex::sort_by_key(keys, values);

    constexpr std::size_t zeros = size - (size - 1) / 1'000'003 - 1;
    const auto origin = if_else(i < zeros, i + i / 1'000'002 + 1, (i - zeros) * 1'000'003);
    BOOST_TEST(vex::Reductor<std::size_t>(queues)(keys == (i >= zeros) && values == origin % period) == size);
}

BOOST_AUTO_TEST_CASE(top_k_finds_ties_on_both_sides_of_four_billion) {
    constexpr std::size_t first_one = (std::size_t{1} << 32) - 500;
    const queue_list queues = make_queues();
    bytes keys(queues, size);
    keys = vex::element_index() >= first_one;
    for (const std::size_t count : {1'000, 10'000}) {
        bytes top;
        vex::vector<std::size_t> indices;
        vex::top_k(keys, count, top, indices);
        BOOST_TEST(holds(top, std::vector<std::uint8_t>(count, 1)));
        BOOST_TEST(holds(indices, tabulate(count, [](std::size_t i) { return first_one + i; })));
    }
}

BOOST_AUTO_TEST_CASE(the_building_blocks_count_past_four_billion) {
    const queue_list queues = make_queues();
    const auto i = vex::element_index();
    bytes items = sawtooth(queues);

    bytes kept;
    BOOST_TEST(vex::copy_if(items, i >= period, kept) == size - period);
    BOOST_TEST(vex::Reductor<std::size_t>(queues)(kept == i % period) == size - period);

    const vex::vector<std::size_t> offsets(queues, {0, 5, size - 7, size});
    vex::vector<std::uint64_t> totals;
    vex::segmented_reduce(items, offsets, totals);
    BOOST_TEST(holds(totals, {10, sum_of_first(size - 7) - 10, sum_of_first(size) - sum_of_first(size - 7)}));

    items[size - 2] = 255;
    BOOST_TEST(vex::max_element(items) == size - 2);
    vex::vector<std::uint64_t> counts(queues, 2);
    vex::histogram(items / 255, counts);
    BOOST_TEST(holds(counts, {size - 1, 1}));
}

BOOST_AUTO_TEST_CASE(a_graph_has_more_than_four_billion_edges,
                     *boost::unit_test::precondition(allows_huge_buffers)) {
    const queue_list queues = make_queues();
    constexpr std::size_t ring = (std::size_t{1} << 20) + 7;
    constexpr std::size_t reach = 2'050; // each vertex is joined to this many on either side
    const auto edge = vex::element_index(0, ring * reach);
    vex::vector<vex::vertex_id> id(queues, ring);
    id = vex::element_index();
    const vex::graph<> g(ring, vex::permutation(edge % ring)(id), (edge % ring + edge / ring + 1) % ring,
                         {.undirected = true});
    BOOST_TEST(g.edges() == 2 * ring * reach);

    vex::vector<std::uint64_t> totals;
    vex::gather_edges(g, vex::at_source(id), totals);
    BOOST_TEST(holds(totals, tabulate(ring, [](std::size_t v) {
                         std::uint64_t total = 0;
                         for (std::size_t step = 1; step <= reach; ++step)
                             total += (v + step) % ring + (v + ring - step) % ring;
                         return total;
                     })));
    BOOST_TEST(holds(vex::bfs(g, 0), tabulate(ring, [](std::size_t v) {
                         return static_cast<std::uint32_t>((std::min(v, ring - v) + reach - 1) / reach);
                     })));
}

BOOST_AUTO_TEST_SUITE_END()
