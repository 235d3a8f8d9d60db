#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/mock_driver.hpp"
#include "support/process.hpp"

#include <vexil/vexil.hpp>

#include <atomic>
#include <chrono>
#include <future>
#include <latch>
#include <thread>

using namespace test;
using vex::backend::get_statistics;

namespace {

constexpr int thread_count = 8;

/// Starts `task(0)`, `task(1)`... together, each on a thread of its own.
template <class Task>
auto on_threads(Task task) {
    std::latch start(thread_count);
    auto futures = tabulate(thread_count, [&](std::size_t thread) {
        return std::async(std::launch::async, [&, thread] {
            start.arrive_and_wait();
            return task(static_cast<int>(thread));
        });
    });
    return tabulate(thread_count, [&](std::size_t thread) { return futures[thread].get(); });
}

/// Only the memory cache can save a compile.
struct without_disk_cache {
    scoped_variable size{"VEXIL_CACHE_SIZE_MB", "0"};
    vex::command_queue queue = make_cold_queue();
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(kernel_cache, without_disk_cache)

BOOST_AUTO_TEST_CASE(new_scalars_and_sizes_compile_nothing) {
    vex::vector<double> v({queue}, std::vector<double>(100, 0));
    for (int i = 0; i < 1000; ++i)
        v += 0.5 * i;
    BOOST_TEST(holds(v, std::vector<double>(100, 249'750)));

    v.resize({queue}, 100'001);
    v += 1.0;
    BOOST_TEST(get_statistics(queue).compiles == 1U);
    BOOST_TEST(get_statistics(queue).cache_hits == 1000U);
}

BOOST_AUTO_TEST_CASE(queues_of_one_context_share_kernels_until_they_are_purged) {
    const vex::command_queue sibling = duplicate_queue(queue);
    vex::vector<int>({queue}, 10) = 1;
    vex::vector<int>({sibling}, 10) = 2;
    BOOST_TEST(get_statistics(sibling).compiles == 0U);

    vex::purge_caches(queue_list{queue, sibling});
    vex::vector<int>({sibling}, 10) = 3;
    BOOST_TEST(get_statistics(sibling).compiles == 1U);
}

BOOST_AUTO_TEST_CASE(a_changed_header_or_option_is_a_miss) {
    VEX_FUNCTION(int, configured, (int, x), return x * FROM_HEADER + FROM_OPTION;);
    const auto evaluate = [&](const std::string& header, const std::string& option) -> int {
        const vex::scoped_program_header pushed_header(queue, "#define FROM_HEADER " + header);
        const vex::scoped_compile_options pushed_option(queue, "-DFROM_OPTION=" + option);
        vex::vector<int> result({queue}, 1);
        result = configured(10);
        return result[0];
    };

    BOOST_TEST(evaluate("1", "2") == 12);
    BOOST_TEST(evaluate("3", "2") == 32);
    BOOST_TEST(evaluate("1", "4") == 14);
    BOOST_TEST(evaluate("1", "2") == 12);
    BOOST_TEST(get_statistics(queue).compiles == 3U);
}

BOOST_AUTO_TEST_CASE(headers_stack_up_once_per_device) {
    const vex::scoped_program_header outer(queue_list{queue, duplicate_queue(queue)}, "// outer");
    const std::string before = vex::get_program_header(queue);
    BOOST_TEST(before.find("outer") == before.rfind("outer"));

    vex::push_program_header(queue, "// inner");
    BOOST_TEST(vex::get_program_header(queue).starts_with(before));
    BOOST_TEST(mentions(vex::backend::standard_kernel_header(queue), {"outer", "inner"}));
    vex::pop_program_header(queue);
    BOOST_TEST(vex::get_program_header(queue) == before);
}

BOOST_AUTO_TEST_CASE(threads_on_one_queue_get_their_own_results_from_one_compile) {
    const auto results = on_threads([&](int thread) {
        vex::vector<int> own({queue}, std::vector<int>(1000, 0));
        for (int step = 0; step < 100; ++step)
            own += thread;
        return download(own);
    });

    for (int thread = 0; thread < thread_count; ++thread)
        BOOST_TEST(holds(results.at(thread), std::vector<int>(1000, 100 * thread)));
    BOOST_TEST(get_statistics(queue).compiles == 1U);
}

BOOST_AUTO_TEST_CASE(a_failed_build_reaches_every_thread_and_is_not_kept) {
    VEX_FUNCTION(int, unfinished, (int, x), return x + MISSING;);
    const auto build = [&] { vex::vector<int>({queue}, 1) = unfinished(1); };
    const auto attempt = [&](int) { return throws<vex::backend::build_error>(build, {"MISSING"}); };

    for (const verdict& result : on_threads(attempt))
        BOOST_TEST(result);
    BOOST_TEST(attempt(0));
    BOOST_TEST(get_statistics(queue).disk_hits == 0U);
}

BOOST_AUTO_TEST_CASE(threads_on_one_queue_do_not_share_scratch) {
    for_each_plan(small_shapes(), [](const queue_list& queues) {
        const auto mistakes = on_threads([&](int thread) {
            const std::size_t size = 20'000 + static_cast<std::size_t>(thread);
            const vex::vector<int> keys(queues, std::vector<int>(size, thread));
            vex::vector<int> run_keys;
            vex::vector<int> totals;
            int wrong = 0;
            for (int step = 0; step < repetitions(20); ++step) {
                vex::reduce_by_key(keys, keys, run_keys, totals);
                wrong += holds(totals, {thread * static_cast<int>(size)}) ? 0 : 1;
            }
            return wrong;
        });
        BOOST_TEST(holds(mistakes, std::vector<int>(thread_count, 0)));
    });
}

BOOST_AUTO_TEST_CASE(the_kernels_of_a_primitive_compile_side_by_side) {
    mock_machine machine;
    machine.compiles_side_by_side = true;
    machine.read_byte = [] { return 1; };
    const vex::command_queue gpu = make_queue(machine);
    vex::vector<std::uint32_t> keys({gpu}, 1 << 24);

    // The first compile lasts until another has begun, if there is a core for that.
    std::atomic<int> begun = 0;
    std::promise<void> second_began;
    bool did_overlap = std::thread::hardware_concurrency() < 2;
    machine.compile = [&](const std::string& text, const std::string&) {
        const int earlier = begun++;
        if (earlier == 1) second_began.set_value();
        if (earlier == 0 && !did_overlap)
            did_overlap =
                second_began.get_future().wait_for(std::chrono::seconds(20)) == std::future_status::ready;
        return text;
    };
    vex::sort(keys);
    BOOST_TEST(did_overlap);

    // The rehearsal has launched nothing, and has missed nothing.
    const auto first = get_statistics(gpu);
    vex::sort(keys);
    BOOST_TEST(first.compiles == 2U);
    BOOST_TEST(get_statistics(gpu).compiles == 2U);
    BOOST_TEST(get_statistics(gpu).launches == 2 * first.launches);
}

BOOST_AUTO_TEST_CASE(a_kernel_that_fails_beside_another_is_reported_and_not_kept) {
    mock_machine machine;
    bool is_broken = true;
    machine.compile = [&](const std::string& text, const std::string&) {
        if (is_broken && text.find("void radix_tiles") != std::string::npos)
            throw vex::backend::build_error("broken");
        return text;
    };
    vex::vector<std::uint32_t> keys({make_queue(machine)}, 1 << 16);
    BOOST_TEST(throws([&] { vex::sort(keys); }, {"broken"}));
    is_broken = false;
    vex::sort(keys);
}

BOOST_AUTO_TEST_SUITE_END()
