// Lambdas as operators, orders and equalities, with numbers and vectors of their own, on each engine.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/graph.hpp>
#include <vexil/vexil.hpp>

#include <numeric>

using namespace test;

namespace {

using numbers = std::vector<unsigned>;

constexpr std::size_t captured_size = 9001;
constexpr unsigned modulus = 1009;

numbers residues() {
    numbers items = random_items<unsigned>(captured_size);
    for (unsigned& item : items)
        item %= modulus;
    return items;
}

/// The longest path to each vertex, where an edge is as long as its source's `scale`.
struct longest_paths {
    static constexpr auto gather = [](auto, auto source) { return source.offset + source.scale; };
    static constexpr auto combine = [](auto a, auto b) { return max(a, b); };
    static constexpr unsigned identity = 0;
    static constexpr auto apply = [](auto* vertex, auto total) {
        return std::exchange(vertex->offset, total) != total;
    };
};

} // namespace

BOOST_AUTO_TEST_SUITE(captures)

BOOST_AUTO_TEST_CASE(an_operator_reads_a_number) {
    const numbers host = residues();
    const auto op = [m = modulus](auto a, auto b) { return (a + b) % m; };
    constexpr unsigned run = 700;
    const auto same_run = [length = run](auto a, auto b) { return a / length == b / length; };

    numbers scanned(host.size());
    std::inclusive_scan(host.begin(), host.end(), scanned.begin(), op);
    numbers totals((host.size() + run - 1) / run);
    numbers scanned_runs;
    for (std::size_t i = 0; i < host.size(); ++i)
        scanned_runs.push_back(totals[i / run] = op(totals[i / run], host[i]));
    const numbers offsets = tabulate(totals.size() + 1, [&](std::size_t k) {
        return static_cast<unsigned>(std::min(k * run, host.size()));
    });

    for_each_layout(small_shapes(), [&](const queue_list& queues) {
        const vex::vector<unsigned> x(queues, host);
        const auto index = vex::cast<unsigned>(vex::element_index(0, host.size()));
        BOOST_TEST(vex::get_reductor<unsigned>(queues, op)(x) == scanned.back());

        vex::vector<unsigned> y;
        vex::inclusive_scan(x, y, op);
        BOOST_TEST(holds(y, scanned));
        vex::inclusive_scan_by_key(index, x, y, same_run, op);
        BOOST_TEST(holds(y, scanned_runs));

        vex::vector<unsigned> keys;
        vex::reduce_by_key(index, x, keys, y, same_run, op);
        BOOST_TEST(holds(y, totals));
        BOOST_TEST(vex::unique(index + 0 * x, keys, same_run) == totals.size());
        BOOST_TEST(holds(keys, numbers(offsets.begin(), offsets.end() - 1)));

        y.clear();
        vex::segmented_reduce(x, vex::vector<unsigned>(queues, offsets), y, 0, op);
        BOOST_TEST(holds(y, totals));

        y.clear();
        vex::reduce_by_group(index / run, x, keys, y, op);
        BOOST_TEST(holds(y, totals));
    });
}

BOOST_AUTO_TEST_CASE(an_order_reads_a_vector) {
    const numbers host = residues();
    const numbers weights =
        tabulate(modulus, [](std::size_t k) { return static_cast<unsigned>(k * 37 % 101); });
    const auto by = [](const auto& table) {
        return [&table](auto a, auto b) { return table[a] < table[b]; };
    };
    numbers sorted = host;
    std::ranges::stable_sort(sorted, by(weights));
    numbers merged(2 * host.size());
    std::ranges::merge(sorted, sorted, merged.begin(), by(weights));
    const numbers bounds = tabulate(host.size(), [&](std::size_t i) {
        return static_cast<unsigned>(std::ranges::lower_bound(sorted, host[i], by(weights)) - sorted.begin());
    });
    numbers halves = host;
    std::stable_sort(halves.begin(), halves.begin() + 5000, by(weights));
    std::stable_sort(halves.begin() + 5000, halves.end(), by(weights));

    for_each_layout(small_shapes(), [&](const queue_list& queues) {
        const vex::vector<unsigned> table(queues, weights);
        const vex::vector<unsigned> given(queues, host);
        BOOST_TEST(!vex::is_sorted(given, by(table)));
        BOOST_TEST(vex::min_element(given, by(table)) ==
                   static_cast<std::size_t>(std::ranges::min_element(host, by(weights)) - host.begin()));

        vex::vector<unsigned> x;
        vex::top_k(given, 50, x, by(table));
        BOOST_TEST(holds(x, numbers(sorted.begin(), sorted.begin() + 50)));

        x.resize(queues, host);
        vex::segmented_sort(x, vex::vector<std::size_t>(queues, {0, 5000, captured_size}), by(table));
        BOOST_TEST(holds(x, halves));
        vex::sort(x, by(table));
        BOOST_TEST(holds(x, sorted));

        vex::vector<unsigned> found;
        vex::lower_bound(x, given, found, by(table));
        BOOST_TEST(holds(found, bounds));
        vex::vector<unsigned> both;
        vex::merge(x, x, both, by(table));
        BOOST_TEST(holds(both, merged));
    });
}

BOOST_AUTO_TEST_CASE(an_order_reads_the_vector_that_it_sorts_as_it_was) {
    const numbers host = residues();
    numbers sorted = host;
    std::ranges::stable_sort(sorted, [&](unsigned a, unsigned b) { return host[a] < host[b]; });

    vex::vector<unsigned> x(make_queues(), host);
    vex::sort(x, [&x](auto a, auto b) { return x[a] < x[b]; });
    BOOST_TEST(holds(x, sorted));
}

BOOST_AUTO_TEST_CASE(an_order_takes_the_columns_of_both_keys) {
    const queue_list queues = make_queues();
    vex::vector<int> major(queues, {2, 1, 2, 1});
    vex::vector<float> minor(queues, {1, 2, 3, 4});
    vex::sort(std::tie(major, minor),
              [](auto a, auto x, auto b, auto y) { return a < b || (a == b && x > y); });
    BOOST_TEST(holds(minor, {4, 2, 3, 1}));
    vex::sort(minor, std::greater<float>());
    BOOST_TEST(holds(minor, {4, 3, 2, 1}));
}

BOOST_AUTO_TEST_CASE(a_captured_vector_is_checked) {
    const queue_list queues = make_queues(2);
    vex::vector<unsigned> x(queues, {2, 1, 9});
    const auto sort_by = [&](const vex::vector<unsigned>& table) {
        vex::sort(x, [&](auto a, auto b) { return table[a] < table[b]; });
        download(x);
    };
    BOOST_TEST(throws([&] { sort_by({{queues[0]}, 10, 0}); }, {"a lambda's vector", "devices"}));
    BOOST_TEST(holds(x, {2, 1, 9}));
    BOOST_TEST(throws([&] { sort_by({queues, 5, 0}); }, {"9", "5"}));
    BOOST_TEST(throws([&] { sort_by({}); }, {"0 items"}));
}

BOOST_AUTO_TEST_CASE(a_vertex_program_is_made_of_lambdas) {
    for (const std::size_t devices : {1, 3}) {
        const queue_list queues = make_queues(devices);
        const auto vertex = vex::cast<unsigned>(vex::element_index(0, 99));
        const vex::vector<unsigned> sources(
            queues, tabulate(99, [](std::size_t v) { return static_cast<unsigned>(v / 2); }));
        vex::graph<> tree(100, sources, vertex + 1);
        vex::vector<affine> values(queues, 100, affine{10, 0});
        vex::gas_engine engine(longest_paths(), tree, values);
        engine.activate_all();
        engine.run();
        BOOST_TEST(holds(values, tabulate(100, [](std::size_t v) {
                             return affine{10, 10 * static_cast<unsigned>(std::bit_width(v + 1) - 1)};
                         })));

        const vex::vector<unsigned> costs(
            queues, tabulate(100, [](std::size_t v) { return static_cast<unsigned>(100 - v); }));
        const auto cheaper = [&](auto a, auto b) { return if_else(costs[b] < costs[a], b, a); };
        vex::vector<unsigned> parents;
        vex::gather_edges(tree, sources, parents, 0, cheaper);
        BOOST_TEST(holds(parents, tabulate(100, [](std::size_t v) {
                             return v == 0 ? 0U : static_cast<unsigned>(v - 1) / 2;
                         })));

        vex::vector<unsigned> fares(queues, 100, vex::unreached);
        fares[0] = 0;
        vex::relax(vex::vertex_subset::where(tree, fares == 0), 3U, fares,
                   [&costs](auto fare, auto stop) { return fare + costs[stop]; });
        BOOST_TEST(holds(fares, tabulate(100, [](std::size_t v) {
                             return 97 * static_cast<unsigned>(std::bit_width(v + 1) - 1);
                         })));
    }
}

BOOST_AUTO_TEST_SUITE_END()
