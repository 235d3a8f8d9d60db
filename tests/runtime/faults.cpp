// Makes each build, allocation, copy and launch of an operation fail in turn. The other suites show that an
// operation's result is right, so here it need only be the same after a failure as before.
#include "support/checks.hpp"
#include "support/faulty_driver.hpp"
#include "support/graphs.hpp"
#include "support/items.hpp"
#include "support/jobs.hpp"
#include "support/matrices.hpp"
#include "support/use_graph.hpp"
#include "support/use_group.hpp"
#include "support/use_segments.hpp"
#include "support/use_sort.hpp"

#include <vexil/graph.hpp>
#include <vexil/vexil.hpp>

#ifdef VEXIL_TEST_SQL
#include "sql/reference.hpp"
#endif

#include <numeric>
#include <sstream>

using namespace test;

namespace {

using device_ints = vex::vector<int>;

/// Is called twice, so that it meets whatever a failure has left in the objects that it holds.
using attempt = std::function<std::string()>;

template <class... Results>
std::string printed(const Results&... results) {
    std::ostringstream text;
    ((text << results << ';'), ...);
    return text.str();
}

class fault_bench {
public:
    explicit fault_bench(std::size_t devices)
        : queues(make_faulty_queues(plan_, devices)), keys(queues, host_keys_), values(queues, host_values_),
          offsets(queues, {0, 5, 5, 100, static_cast<int>(size)}) {}

    /// `prepare` makes the objects that an attempt holds.
    void check_holding(const char* name, const std::function<attempt()>& prepare) {
        BOOST_TEST_INFO_SCOPE(name << " on " << queues.size() << " devices");
        std::set<std::string> results;

        // A build that has succeeded is kept, so the one that fails next is always the second.
        for (long successes = 0; strikes(prepare(), fault::build, successes, nullptr); successes = 1) {
        }
        results.insert(prepare()());
        const int buffers = buffers_in_use();

        const bool tries_all = variable("VEXIL_TEST_PLANS") == "all";
        for (const fault kind : {fault::allocation, fault::copy, fault::launch})
            for (long successes = 0; strikes(prepare(), kind, successes, &results);)
                successes += tries_all ? 1 : 1 + successes / 4;
        BOOST_TEST(results.size() == 1U);
        BOOST_TEST(buffers_in_use() == buffers);
        BOOST_TEST(holds(keys, host_keys_));
        BOOST_TEST(holds(values, host_values_));
    }

    /// `call` gets two empty vectors for its outputs.
    void check(const char* name, const std::function<void(device_ints&, device_ints&)>& call) {
        check_holding(name, [&] {
            return [&, first = device_ints(), second = device_ints()]() mutable {
                call(first, second);
                const auto bytes = [](const std::vector<int>& items) {
                    return std::string(reinterpret_cast<const char*>(items.data()),
                                       items.size() * sizeof(int));
                };
                return bytes(download(first)) + bytes(download(second));
            };
        });
    }

private:
    static constexpr std::size_t size = 5003;

    int buffers_in_use() {
        vex::backend::release_pooled_memory(queues);
        return plan_.live_buffers;
    }

    /// Returns whether the attempt got as far as the fault.
    bool strikes(const attempt& call, fault kind, long successes, std::set<std::string>* results) {
        buffers_in_use();
        plan_.arm(kind, successes);
        try {
            const std::string result = call();
            if (results != nullptr) results->insert(result);
        } catch (const vex::backend::error& error) {
            BOOST_TEST(mentions(error.what(), {kind == fault::allocation ? "out of memory" : "on request"}));
            BOOST_REQUIRE(plan_.has_struck);
        }
        const bool has_struck = plan_.has_struck;
        plan_.arm(fault::none);
        if (has_struck && results != nullptr) results->insert(call());
        return has_struck;
    }

    fault_plan plan_;
    std::vector<int> host_keys_ = random_runs(size, 4);
    std::vector<int> host_values_ = random_between(0, 99, size);

public:
    queue_list queues;
    device_ints keys;
    device_ints values;
    device_ints offsets;
};

void on_one_device_and_two(const std::function<void(fault_bench&)>& body) {
    for (const std::size_t devices : {1, 2}) {
        fault_bench bench(devices);
        body(bench);
    }
}

} // namespace

BOOST_AUTO_TEST_SUITE(faults)

BOOST_AUTO_TEST_CASE(expressions_and_primitives_recover) {
    on_one_device_and_two([](fault_bench& bench) {
        const device_ints& keys = bench.keys;
        const device_ints& x = bench.values;
        const auto number = [&](auto result) {
            return device_ints(bench.queues, std::vector{static_cast<int>(result)});
        };
        const auto sorted = [&](device_ints& a, device_ints& b) { vex::sort_by_key(x, keys, a, b); };
        using out = device_ints&;

        bench.check("assignment", [&](out a, out) { a = 2 * x + keys; });
        bench.check("copy", [&](out a, out) { a = device_ints(x); });
        bench.check("Reductor", [&](out a, out) { a = number(vex::Reductor<int>(bench.queues)(x)); });
        bench.check("min_element", [&](out a, out) { a = number(vex::min_element(x)); });
        bench.check("scan", [&](out a, out) { vex::inclusive_scan(x, a); });
        bench.check("scan_by_key", [&](out a, out) { vex::inclusive_scan_by_key(keys, x, a); });
        bench.check("reduce_by_key", [&](out a, out b) { vex::reduce_by_key(keys, x, a, b); });
        bench.check("copy_if", [&](out a, out) { vex::copy_if(x, x, a); });
        bench.check("stable_partition", [&](out a, out) { vex::stable_partition(x, x, a); });
        bench.check("unique", [&](out a, out) { vex::unique(keys, a); });
        bench.check("sort", sorted);
        bench.check("top_k", [&](out a, out) { vex::top_k(x, 10, a); });
        bench.check("merge", [&](out a, out) { vex::merge(keys, keys, a); });
        bench.check("lower_bound", [&](out a, out) { vex::lower_bound(keys, x, a); });
        bench.check("reduce_by_group", [&](out a, out b) { vex::reduce_by_group(x, keys, a, b); });
        bench.check("segmented_reduce", [&](out a, out) { vex::segmented_reduce(x, bench.offsets, a); });
        bench.check("expand_segments", [&](out a, out b) { vex::expand_segments(bench.offsets, a, b); });
        bench.check("segmented_sort", [&](out a, out) {
            a = x;
            vex::segmented_sort(a, bench.offsets);
        });
        bench.check("histogram", [&](out a, out) {
            a.resize(bench.queues, 100);
            vex::histogram(x, a);
        });
    });
}

BOOST_AUTO_TEST_CASE(matrices_graphs_and_jobs_recover) {
    on_one_device_and_two([](fault_bench& bench) {
        const queue_list& queues = bench.queues;
        const host_graph edges = random_graph(60, 300);
        bench.check_holding("sparse product", [&]() -> attempt {
            return [&] {
                const vex::vector<double> x(queues, small_numbers(300));
                return printed(vex::vector<double>(skewed_matrix(300, 300).on(queues) * x));
            };
        });
        bench.check_holding("making a graph",
                            [&]() -> attempt { return [&] { return printed(edges.on(queues).edges()); }; });
        bench.check_holding("graph algorithms", [&]() -> attempt {
            return
                [g = edges.on(queues)] { return printed(vex::bfs(g, 0), vex::pagerank(g, 2), vex::wcc(g)); };
        });
        bench.check_holding("MapReduce", [&]() -> attempt {
            return [text = vex::text(queues, random_words(200, 30), vex::split_at::words)] {
                std::string joined;
                for (const auto& [initial, words] : vex::map_reduce(join_by_initial(), text, '+'))
                    joined += words;
                return joined;
            };
        });
    });
}

BOOST_AUTO_TEST_CASE(every_engine_keeps_within_the_limit_of_its_kernels_and_repeats_its_shapes) {
    const auto use_engines = [](const queue_list& queues, mock_machine& machine) {
        machine.launched_threads.clear();
        machine.read_byte = [] { return 0; };
        vex::vector<double> x(queues, 300);
        x = skewed_matrix(300, 300).on(queues) * x;
        vex::inclusive_scan(x + vex::Reductor<double>(queues)(x), x);
        use_group(queues);
        use_segments(queues);
        use_graph(queues[0], machine);
        machine.read_byte = [] { return 1; };
        use_sort(queues);
        return machine.launched_threads;
    };
    for (const std::size_t limit : {384, 64, 16}) {
        BOOST_TEST_INFO_SCOPE(limit << " threads");
        mock_machine machine;
        machine.kernel_threads = limit;
        const queue_list queues{make_queue(machine)};
        const std::vector<std::size_t> threads = use_engines(queues, machine);
        BOOST_TEST(std::ranges::max(threads) <= limit);
        BOOST_TEST(std::ranges::max(threads) > (limit < 32 ? 0 : limit / 2)); // under a warp, it runs chunks
        BOOST_TEST(holds(use_engines(queues, machine), threads));
    }
}

BOOST_AUTO_TEST_CASE(a_driver_that_understates_the_limit_keeps_its_shapes) {
    mock_machine machine;
    machine.traits.understates_block_limits = true;
    machine.kernel_threads = 64;
    vex::vector<int> x({make_queue(machine)}, 1000);
    x = 1;
    BOOST_TEST(holds(machine.launched_threads, {256}));
}

BOOST_AUTO_TEST_CASE(results_are_right_in_smaller_blocks) {
    fault_plan faults;
    faults.max_threads = 32;
    const queue_list queues = plan{"tiles", {.forced_schedule = vex::detail::schedule::two_pass}}.applied_to(
        make_faulty_queues(faults, 1));
    std::vector<int> host = random_between(0, 99, 1500);
    device_ints items(queues, host);

    vex::sort(items, vex::greater<>());
    std::ranges::sort(host, std::greater());
    BOOST_TEST(holds(items, host));

    vex::inclusive_scan(items, items);
    std::inclusive_scan(host.begin(), host.end(), host.begin());
    BOOST_TEST(holds(items, host));
}

#ifdef VEXIL_TEST_SQL
BOOST_AUTO_TEST_CASE(queries_recover) {
    const reference_database sqlite(
        "CREATE TABLE t(i, s); INSERT INTO t VALUES (1, 'a'), (9, 'b'), (4, 'a')");
    fault_bench bench(1);
    bench.check_holding("a query", [&]() -> attempt {
        return [ours = std::make_shared<vex::sql::database>(bench.queues, sqlite.handle())] {
            const vex::sql::result rows = ours->query("SELECT s, sum(i) FROM t GROUP BY s ORDER BY s");
            return printed(rows.size(), rows.get<std::string>(0, 0), rows.get<int>(0, 1),
                           rows.get<int>(1, 1));
        };
    });
}
#endif

BOOST_AUTO_TEST_SUITE_END()
