#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/vexil.hpp>

#include <algorithm>
#include <limits>
#include <sstream>
#include <utility>

using namespace test;

BOOST_AUTO_TEST_SUITE(vector)

BOOST_AUTO_TEST_CASE(items_survive_a_round_trip_at_every_size) {
    for_each_layout([](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            const std::vector<padded> host = random_items<padded>(size);
            BOOST_TEST(holds(vex::vector<padded>(queues, host), host));
        });
    });
}

BOOST_AUTO_TEST_CASE(large_transfers_survive_staging) {
    const auto host = tabulate(20'000'003, [](std::size_t i) { return static_cast<std::uint32_t>(i); });
    const queue_list queues = make_queues();
    vex::vector<std::uint32_t> items(queues, host);
    BOOST_TEST(holds(items, host));

    std::vector<std::uint32_t> shifted(host.size() - 1);
    vex::copy(host.begin(), host.end() - 1, items.begin() + 1, false);
    vex::copy(items.begin() + 1, items.end(), shifted.begin(), false);
    queues[0].finish();
    BOOST_TEST(holds(shifted, {host.begin(), host.end() - 1}));
}

BOOST_AUTO_TEST_CASE(partitions_follow_the_weights_in_multiples_of_sixteen) {
    BOOST_TEST(holds(vex::partition(1024, make_weighted_queues({1, 2, 1})), {0, 256, 768, 1024}));
    BOOST_TEST(holds(vex::partition(1024, make_weighted_queues({1, 0, 1})), {0, 512, 512, 1024}));
    BOOST_TEST(holds(vex::partition(100, make_queues(2)), {0, 64, 100}));
    BOOST_TEST(holds(vex::partition(5, make_queues(2)), {0, 5, 5}));
    BOOST_TEST(holds(vex::partition(0, make_queues(2)), {0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(partitions_of_more_than_four_billion_items_do_not_wrap) {
    constexpr std::size_t half = std::size_t{1} << 40;
    BOOST_TEST(holds(vex::partition(2 * half, make_queues(2)), {0, half, 2 * half}));
}

BOOST_AUTO_TEST_CASE(queues_of_one_device_share_equally_by_default) {
    const vex::command_queue queue = make_queues()[0];
    BOOST_TEST(holds(vex::partition(1024, {duplicate_queue(queue), duplicate_queue(queue)}), {0, 512, 1024}));
}

BOOST_AUTO_TEST_CASE(a_vector_describes_its_partitions) {
    const queue_list queues = make_weighted_queues({3, 0, 1});
    const vex::vector<int> items(queues, 128);
    BOOST_TEST(items.nparts() == 3U);
    BOOST_TEST(items.part_size(1) == 0U);
    BOOST_TEST(items.part_start(2) == 96U);
    BOOST_TEST(items(2).size() == 32U);
    BOOST_CHECK(items.queue_list() == queues);
}

BOOST_AUTO_TEST_CASE(a_copy_has_items_of_its_own) {
    for_each_layout([](const queue_list& queues) {
        const std::vector<int> host = random_items<int>(100);
        vex::vector<int> original(queues, host);
        const vex::vector<int> constructed(original);
        vex::vector<int> assigned;
        assigned = original;
        vex::vector<int> resized(queues, 3);
        resized.resize(original);

        original.clear();
        BOOST_TEST(holds(original, std::vector<int>(100, 0)));
        BOOST_TEST(holds(constructed, host));
        BOOST_TEST(holds(assigned, host));
        BOOST_TEST(holds(resized, host));
    });
}

BOOST_AUTO_TEST_CASE(moves_and_swaps_allocate_nothing) {
    const queue_list queues = make_queues();
    vex::vector<int> three(queues, {1, 2, 3});
    vex::vector<int> two(queues, {4, 5});
    const std::size_t allocations = vex::backend::get_statistics(queues).allocations;

    swap(three, two);
    BOOST_TEST(holds(three, {4, 5}));
    vex::vector<int> moved(std::move(two));
    three = std::move(moved);
    BOOST_TEST(holds(three, {1, 2, 3}));
    BOOST_TEST(vex::backend::get_statistics(queues).allocations == allocations);
}

BOOST_AUTO_TEST_CASE(resize_takes_new_queues_and_contents) {
    vex::vector<int> items(make_queues(), 3);
    const std::vector<int> host = random_items<int>(100);
    items.resize(make_queues(2), host);
    BOOST_TEST(items.nparts() == 2U);
    BOOST_TEST(holds(items, host));
}

BOOST_AUTO_TEST_CASE(single_items_are_read_and_written_across_partitions) {
    for_each_layout([](const queue_list& queues) {
        const std::vector<int> host = random_items<int>(70);
        vex::vector<int> items(queues, host.size());
        for (std::size_t i = 0; i < host.size(); ++i)
            items[i] = host[i];
        BOOST_TEST(holds(items, host));
        BOOST_TEST(holds(tabulate(host.size(), [&](std::size_t i) -> int { return items.at(i); }), host));
        BOOST_TEST(throws<std::out_of_range>([&] { items.at(70); }, {"70"}));
    });
}

BOOST_AUTO_TEST_CASE(standard_algorithms_run_over_iterators) {
    std::vector<int> host = random_items<int>(40);
    vex::vector<int> items(make_queues(2), host);
    std::sort(items.begin(), items.end());
    std::ranges::sort(host);
    BOOST_TEST(holds(items, host));
}

BOOST_AUTO_TEST_CASE(ranges_are_copied_across_partitions) {
    for_each_layout([](const queue_list& queues) {
        std::vector<int> expected = random_items<int>(100, 1);
        const std::vector<int> patch = random_items<int>(80, 2);
        vex::vector<int> items(queues, expected);

        BOOST_CHECK(vex::copy(patch.begin(), patch.end(), items.begin() + 7) == items.begin() + 87);
        std::ranges::copy(patch, expected.begin() + 7);
        BOOST_TEST(holds(items, expected));

        std::vector<int> middle(80);
        BOOST_CHECK(vex::copy(items.begin() + 7, items.begin() + 87, middle.begin()) == middle.end());
        BOOST_TEST(holds(middle, patch));
    });
}

BOOST_AUTO_TEST_CASE(copies_convert_between_item_types) {
    vex::vector<int> items(make_queues(), 3);
    vex::copy(std::vector<double>{1.5, -2.5, 3.5}, items);
    std::vector<float> host(3);
    vex::copy(items, host.data());
    BOOST_TEST(holds(host, {1.0F, -2.0F, 3.0F}));
}

BOOST_AUTO_TEST_CASE(copies_may_use_other_queues_of_the_same_context_only) {
    const queue_list queues = make_queues();
    vex::vector<int> items(queues, 3);
    const std::vector<int> host{1, 2, 3};
    vex::copy(queue_list{duplicate_queue(queues[0])}, host, items);
    BOOST_TEST(holds(items, host));
    BOOST_TEST(throws([&] { vex::copy(queue_list{make_cold_queue()}, host, items); }, {"context"}));
}

BOOST_AUTO_TEST_CASE(copies_out_of_bounds_throw) {
    const queue_list queues = make_queues();
    vex::vector<int> items(queues, 8);
    std::vector<int> host(4);
    BOOST_TEST(throws([&] { vex::copy(items, host); }, {"8", "4"}));
    BOOST_TEST(throws([&] { vex::copy(host, items); }, {"8", "4"}));
    BOOST_TEST(throws([&] { vex::copy(host.begin(), host.end(), items.begin() + 5); }));
    BOOST_TEST(throws([&] { items(0).read(queues[0], 5, 4, host.data(), true); }));
}

BOOST_AUTO_TEST_CASE(changes_to_a_mapped_partition_reach_the_device) {
    vex::vector<int> items(make_queues(2), std::vector<int>(32, 1));
    items.map(1)[2] = 5;

    std::vector<int> expected(32, 1);
    expected[18] = 5;
    BOOST_TEST(holds(items, expected));
    BOOST_TEST(std::as_const(items).map(1)[2] == 5);
}

BOOST_AUTO_TEST_CASE(a_vector_can_share_the_front_of_a_buffer) {
    const vex::command_queue queue = make_queues()[0];
    const std::vector<int> host{1, 2, 3, 4};
    const vex::device_vector<int> buffer(queue, host.size(), host.data());
    vex::vector<int>(queue, buffer, 2).clear();
    BOOST_TEST(holds(vex::vector<int>(queue, buffer), {0, 0, 3, 4}));
    BOOST_TEST(throws([&] { const vex::vector<int> longer(queue, buffer, 5); }));
}

BOOST_AUTO_TEST_CASE(reinterpret_shares_the_memory_and_rescales_the_size) {
    const vex::vector<std::uint32_t> words(make_queues(2), std::vector<std::uint32_t>(40, 0x01010101));
    vex::vector<std::uint8_t> bytes = words.reinterpret<std::uint8_t>();
    BOOST_TEST(holds(bytes, std::vector<std::uint8_t>(160, 1)));
    bytes.clear();
    BOOST_TEST(holds(words, std::vector<std::uint32_t>(40, 0)));
}

BOOST_AUTO_TEST_CASE(a_size_whose_bytes_overflow_throws) {
    constexpr std::size_t size = std::numeric_limits<std::size_t>::max() / 8 + 2;
    BOOST_TEST(throws([] { const vex::vector<double> items(make_queues(), size); }));
}

BOOST_AUTO_TEST_CASE(vectors_print_in_numbered_rows) {
    const queue_list queues = make_queues();
    std::ostringstream text;
    text << vex::vector<int>(queues, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, -10});
    text << vex::vector<double>(queues, {0.5, -20});
    BOOST_TEST(text.str() == "{\n"
                             "     0:      0      1      2      3      4      5      6      7      8      9\n"
                             "    10:    -10\n"
                             "}\n"
                             "{\n"
                             "     0:  5.000000e-01 -2.000000e+01\n"
                             "}\n");
}

BOOST_AUTO_TEST_CASE(gather_and_scatter_reach_items_in_any_order) {
    for_each_layout([](const queue_list& queues) {
        for (const std::size_t count : {0, 1, 40'000}) {
            std::vector<int> host = random_items<int>(50'003);
            const auto indices = random_between<std::size_t>(0, 50'002, count);
            vex::vector<int> items(queues, host);

            std::vector<double> found(count);
            vex::gather(queues, host.size(), indices)(items, found);
            BOOST_TEST(
                holds(found, tabulate(count, [&](std::size_t i) -> double { return host[indices[i]]; })));

            const std::vector<short> sent = random_items<short>(count);
            vex::scatter(queues, host.size(), indices)(sent.data(), items);
            for (std::size_t i = 0; i < count; ++i)
                host[indices[i]] = sent[i];
            BOOST_TEST(holds(items, host));
        }
    });
}

BOOST_AUTO_TEST_CASE(gather_follows_a_vector_that_is_partitioned_otherwise) {
    const queue_list queues = make_queues(2);
    const vex::vector<int> items(queues, tabulate(256, [](std::size_t i) { return static_cast<int>(i); }));
    std::vector<int> found(3);
    vex::gather(queues, 192, {191, 100, 0})(vex::subrange(items, 0, 192), found);
    BOOST_TEST(holds(found, {191, 100, 0}));
}

BOOST_AUTO_TEST_CASE(gather_and_scatter_check_indices_and_sizes) {
    const queue_list queues = make_queues();
    vex::vector<int> items(queues, {1, 2, 3});
    std::vector<int> host(2);
    BOOST_TEST(throws([&] { vex::gather(queues, 3, {0, 3}); }, {"gather", "index 3", "place 1"}));
    BOOST_TEST(throws([&] { vex::scatter(queues, 4, {0})(host, items); }, {"scatter", "4", "3"}));
    BOOST_TEST(throws([&] { vex::gather(queues, 3, {0, 1, 2})(items, host); }, {"3 indices", "only 2"}));
    BOOST_TEST(throws([&] { vex::scatter({make_cold_queue()}, 3, {0})(host, items); }, {"context"}));
    BOOST_TEST(holds(items, {1, 2, 3}));
}

BOOST_AUTO_TEST_SUITE_END()
