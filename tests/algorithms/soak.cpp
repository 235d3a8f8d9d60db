// Many calls from several threads. The suite needs $VEXIL_TEST_LONG.
// $VEXIL_TEST_BRIEF cuts the counts to a hundredth, for sanitizers.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/process.hpp"
#include "support/serial.hpp"

#include <vexil/vexil.hpp>

#include <future>

using namespace test;

namespace {

using soak_words = vex::vector<std::uint32_t>;

std::size_t scaled(std::size_t calls) {
    return variable("VEXIL_TEST_BRIEF").empty() ? calls : calls / 100;
}

/// Thread t gets queue t modulo their number, and a generator of its own. Returns the number of wrong
/// results.
std::size_t count_wrong(const queue_list& queues, std::size_t threads, std::size_t calls,
                        const std::function<bool(const queue_list&, std::mt19937&)>& is_right) {
    std::vector<std::future<std::size_t>> counts;
    counts.reserve(threads);
    for (std::size_t thread = 0; thread < threads; ++thread) {
        counts.push_back(std::async(std::launch::async, [&, thread] {
            std::mt19937 random(thread);
            std::size_t wrong = 0;
            for (std::size_t call = thread; call < calls; call += threads)
                wrong += is_right({queues[thread % queues.size()]}, random) ? 0 : 1;
            return wrong;
        }));
    }
    std::size_t wrong = 0;
    for (auto& count : counts)
        wrong += count.get();
    return wrong;
}

bool scan_is_right(const queue_list& queue, const std::vector<std::uint32_t>& host) {
    soak_words items(queue, host);
    vex::inclusive_scan(items, items);
    return download(items) == serial::inclusive_scan(host);
}

bool sort_is_right(const queue_list& queue, std::vector<std::uint32_t> host) {
    soak_words items(queue, host);
    vex::sort(items);
    std::ranges::sort(host);
    return download(items) == host;
}

bool some_call_is_right(const queue_list& queue, std::mt19937& random) {
    std::vector<std::uint32_t> host = random_items<std::uint32_t>(1 + random() % 300, random());
    const unsigned choice = random() % 16;
    if (choice == 0) return sort_is_right(queue, host);
    if (choice < 4) return scan_is_right(queue, host);

    soak_words items(queue, host);
    if (choice < 8) return vex::Reductor<std::uint32_t>(queue)(items) == serial::fold(host, 0U);
    if (choice < 12) {
        items = items + choice;
        std::ranges::for_each(host, [&](std::uint32_t& item) { item += choice; });
    } else {
        vex::copy_if(items, items & 1U, items);
        std::erase_if(host, [](std::uint32_t item) { return item % 2 == 0; });
    }
    return download(items) == host;
}

queue_list two_streams() {
    const vex::command_queue first = make_queues().front();
    return {first, duplicate_queue(first)};
}

} // namespace

BOOST_AUTO_TEST_SUITE(soak, *boost::unit_test::precondition(is_long_run))

BOOST_AUTO_TEST_CASE(a_million_mixed_calls_hold_memory_flat) {
    constexpr std::size_t threads = 8;
    const queue_list queues = two_streams();
    BOOST_TEST(count_wrong(queues, threads, scaled(100'000), some_call_is_right) == 0U);
    const std::size_t warm = resident_bytes();
    BOOST_TEST(count_wrong(queues, threads, scaled(900'000), some_call_is_right) == 0U);
    BOOST_TEST_MESSAGE("resident bytes: " << warm << ", then " << resident_bytes());
    if (variable("VEXIL_TEST_BRIEF").empty()) BOOST_TEST(resident_bytes() < warm + (8 << 20));
    BOOST_TEST(vex::backend::get_statistics(queues).pooled_bytes < 8U << 20);
}

BOOST_AUTO_TEST_CASE(scans_and_sorts_on_two_streams_at_once_all_match) {
    const auto is_right = [](const queue_list& queue, std::mt19937& random) {
        const bool sorts = random() % 2 == 0;
        const std::size_t limit = std::size_t{1} << random() % (sorts ? 21 : 23);
        const std::vector<std::uint32_t> host = random_items<std::uint32_t>(1 + random() % limit, random());
        return sorts ? sort_is_right(queue, host) : scan_is_right(queue, host);
    };
    BOOST_TEST(count_wrong(two_streams(), 4, scaled(10'000), is_right) == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
