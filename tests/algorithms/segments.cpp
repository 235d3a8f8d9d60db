#include "support/segments.hpp"
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/process.hpp"
#include "support/serial.hpp"
#include "support/sorting.hpp"

#include <vexil/segments.hpp>
#include <vexil/vexil.hpp>

#include <array>
#include <cmath>
#include <limits>

using namespace test;

namespace {

void check_composition(const queue_list& queues, const offset_list& offsets) {
    const std::vector<affine> maps = random_maps(static_cast<std::size_t>(offsets.back()));
    vex::vector<affine> totals;
    vex::segmented_reduce(vex::vector<affine>(queues, maps), vex::vector<int>(queues, offsets), totals,
                          first_map, compose{});
    BOOST_TEST(holds(totals, serial::segment_totals(maps, offsets, first_map, compose{})));
}

void check_expansion(const queue_list& queues, const offset_list& offsets) {
    vex::vector<int> segments;
    vex::vector<int> ranks(queues, 3);
    vex::expand_segments(vex::vector<int>(queues, offsets), segments, ranks);
    BOOST_TEST(holds(segments, serial::segment_of_item(offsets)));
    BOOST_TEST(holds(ranks, serial::rank_in_segment(offsets)));
}

void check_every_segmentation(const queue_list& queues, std::size_t size) {
    for (const auto& [name, offsets] : segmentations(size)) {
        BOOST_TEST_INFO_SCOPE(name);
        check_composition(queues, offsets);
        check_expansion(queues, offsets);
    }
}

void check_stable_sort(const queue_list& queues, const std::vector<int>& host, const offset_list& offsets) {
    const std::vector<std::size_t> places = tabulate(host.size(), [](std::size_t i) { return i; });
    const auto sorted = serial::sort_segments(
        places, offsets, [&](std::size_t a, std::size_t b) { return host[a] < host[b]; });

    vex::vector<int> keys(queues, host);
    vex::vector<std::size_t> origins(queues, places);
    vex::segmented_sort_by_key(keys, origins, vex::vector<int>(queues, offsets));
    BOOST_TEST(holds(origins, sorted));
    BOOST_TEST(holds(keys, serial::sort_segments(host, offsets, std::less<>())));
}

} // namespace

BOOST_AUTO_TEST_SUITE(segments)

BOOST_AUTO_TEST_CASE(tiles_and_chunks_give_the_serial_result) {
    for_each_plan(without_two_pass(small_shapes()), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) { check_every_segmentation(queues, size); });
    });
}

BOOST_AUTO_TEST_CASE(segments_cross_partitions) {
    for_each_layout([](const queue_list& queues) {
        for (const std::size_t size : {0U, 1U, 5U, 32U, 49U, 100'003U}) {
            BOOST_TEST_INFO_SCOPE(size << " items");
            check_every_segmentation(queues, size);
        }
    });
}

BOOST_AUTO_TEST_CASE(random_segments_give_the_serial_result) {
    std::mt19937 engine(7);
    for_each_plan(without_two_pass(small_shapes()), [&](const queue_list& queues) {
        for (int round = 0; round < 100; ++round) {
            const std::size_t longest = std::size_t{2} << engine() % 11;
            const std::size_t sparseness = std::size_t{1} << engine() % 3 * 4;
            const offset_list offsets = offsets_by(engine() % (longest * 50), [&](std::size_t) {
                return engine() % sparseness == 0 ? engine() % longest : 0;
            });
            BOOST_TEST_INFO_SCOPE("round " << round);
            check_composition(queues, offsets);
            check_expansion(queues, offsets);
        }
    });
}

BOOST_AUTO_TEST_CASE(floats_round_little_and_repeat) {
    constexpr int size = 10'000'000;
    for_each_plan(without_two_pass(tuned_shapes()), [](const queue_list& queues) {
        const vex::vector<float> tenths(queues, std::vector<float>(size, 0.1F));
        const vex::vector<int> offsets(queues, {0, 3, 3, size});
        vex::vector<float> totals;
        vex::segmented_reduce(tenths, offsets, totals);
        const std::vector<float> first = download(totals);
        BOOST_TEST(first[2] == 1e6F, boost::test_tools::tolerance(1e-5F));
        for (int run = 0; run < 3; ++run) {
            vex::segmented_reduce(tenths, offsets, totals);
            BOOST_TEST(holds(totals, first));
        }

        const std::vector<float> whole = random_between<float>(-9, 9, 300'001);
        for (const auto& [name, bounds] : segmentations(whole.size())) {
            BOOST_TEST_INFO_SCOPE(name);
            vex::vector<float> sums;
            vex::segmented_reduce(vex::vector<float>(queues, whole), vex::vector<int>(queues, bounds), sums,
                                  5);
            BOOST_TEST(holds(sums, serial::segment_totals(whole, bounds, 5.0F)));
        }
    });
}

BOOST_AUTO_TEST_CASE(the_operator_sees_only_neighbours_within_a_segment) {
    // Segments have 1,000 items, and init is the one interval that begins at 2^31. A misuse prints.
    VEX_FUNCTION_S(interval, join_within, (interval, a)(interval, b), R"(
        const bool follows = a.end == 0x80000001u ? b.begin % 1000 == 0 : a.end == b.begin && b.begin % 1000 != 0;
        if (!follows || b.begin >= b.end || b.begin == 0x80000000u)
            printf("joined [%u, %u) to [%u, %u)\n", a.begin, a.end, b.begin, b.end);
        a.end = b.end;
        return a;)");
    constexpr interval init{0x8000'0000U, 0x8000'0001U};
    const std::vector<interval> items = unit_intervals(30'007);
    const offset_list offsets =
        offsets_by(items.size(), [](std::size_t s) { return s % 3 == 0 ? 0U : 1000U; });

    for_each_plan(without_two_pass(small_shapes()), [&](const queue_list& queues) {
        vex::vector<interval> totals;
        const std::string printed = output_of([&] {
            vex::segmented_reduce(vex::vector<interval>(queues, items), vex::vector<int>(queues, offsets),
                                  totals, init, join_within);
            queues[0].finish();
        });
        BOOST_TEST(printed == "");
        BOOST_TEST(holds(totals, serial::segment_totals(items, offsets, init, join_neighbours{})));
    });
}

BOOST_AUTO_TEST_CASE(large_structs_fit) {
    const std::vector<bulky> items = random_items<bulky>(3001);
    const offset_list offsets = skewed_offsets(items.size());
    const queue_list queues = make_queues();
    vex::vector<bulky> totals;
    vex::segmented_reduce(vex::vector<bulky>(queues, items), vex::vector<int>(queues, offsets), totals,
                          items[0], merge_bulky{});
    BOOST_TEST(holds(totals, serial::segment_totals(items, offsets, items[0], merge_bulky{})));
}

BOOST_AUTO_TEST_CASE(an_operator_may_select) {
    const queue_list queues = make_queues();
    const std::vector<int> items = random_items<int>(200'003);
    const vex::maximum<int> larger;
    for (const offset_list& offsets : {skewed_offsets(items.size()), even_offsets(items.size(), 7001)}) {
        vex::vector<int> totals;
        vex::segmented_reduce(vex::vector<int>(queues, items), vex::vector<int>(queues, offsets), totals, -5,
                              larger);
        BOOST_TEST(holds(totals, serial::segment_totals(items, offsets, -5, larger)));
    }
}

BOOST_AUTO_TEST_CASE(values_accumulate_in_the_type_of_the_totals) {
    const queue_list queues = make_queues();
    const vex::vector<std::uint8_t> bytes(queues, std::vector<std::uint8_t>(900, 255));
    vex::vector<std::uint64_t> totals;
    vex::segmented_reduce(bytes, vex::element_index(0, 4) * 300, totals, 1);
    BOOST_TEST(holds(totals, {76'501, 76'501, 76'501}));
}

BOOST_AUTO_TEST_CASE(values_may_be_gathered) {
    const queue_list queues = make_queues();
    const vex::vector<int> x(queues, {1, 10, 100});
    const vex::vector<int> columns(queues, {0, 2, 1, 2, 0});
    const vex::vector<int> weights(queues, {1, 2, 3, 4, 5});
    vex::vector<int> y;
    vex::segmented_reduce(weights * vex::permutation(columns)(x), vex::vector<int>(queues, {0, 2, 2, 5}), y);
    BOOST_TEST(holds(y, {201, 0, 435}));
}

BOOST_AUTO_TEST_CASE(positions_count_through_all_partitions) {
    const queue_list queues = make_queues(2);
    vex::vector<int> totals(queues, 40);
    vex::segmented_reduce(vex::element_index(0, 120), vex::element_index(0, 41) * 3, totals);
    BOOST_TEST(holds(totals, tabulate(40, [](std::size_t s) { return static_cast<int>(9 * s + 3); })));
}

BOOST_AUTO_TEST_CASE(outputs_may_be_inputs) {
    const queue_list queues = small_shapes()[2].applied_to(make_queues());
    constexpr std::size_t size = 5000;
    offset_list offsets = even_offsets(size, 2);
    offsets.insert(offsets.begin(), size / 2, 0);

    const std::vector<affine> maps = random_maps(size);
    vex::vector<affine> items(queues, maps);
    vex::segmented_reduce(items, vex::vector<int>(queues, offsets), items, first_map, compose{});
    BOOST_TEST(holds(items, serial::segment_totals(maps, offsets, first_map, compose{})));

    offsets.erase(offsets.begin()); // as many as there are items, so that the output keeps its memory
    vex::vector<int> segments(queues, offsets);
    vex::vector<int> ranks;
    vex::expand_segments(segments, segments, ranks);
    BOOST_TEST(holds(segments, serial::segment_of_item(offsets)));
    BOOST_TEST(holds(ranks, serial::rank_in_segment(offsets)));
}

BOOST_AUTO_TEST_CASE(bad_offsets_are_named_and_change_nothing) {
    struct fault {
        std::size_t index;
        int value;
        const char* rule;
    };
    constexpr int most = std::numeric_limits<int>::max();
    const auto check = [&](const queue_list& queues) {
        const offset_list good = even_offsets(5000, 2);
        const vex::vector<affine> values(queues, random_maps(5000));
        const std::vector<affine> old_totals = random_maps(2500, 2);
        const std::vector<int> old_labels(5000, 7);

        for (const auto& [index, value, rule] :
             {fault{0, 1, "must be 0"}, fault{0, -1, "must be 0"}, fault{768, 1533, "not decrease"},
              fault{1, -most, "between 0"}, fault{2499, most, "between 0"}, fault{2500, 4999, "last offset"},
              fault{2500, 5001, "between 0"}}) {
            offset_list bad = good;
            bad[index] = value;
            const vex::vector<int> offsets(queues, bad);
            const std::string named = "offset " + std::to_string(index) + " is " + std::to_string(value);

            vex::vector<affine> totals(queues, old_totals);
            BOOST_TEST(throws([&] { vex::segmented_reduce(values, offsets, totals, first_map, compose{}); },
                              {"segmented_reduce", named, rule}));
            BOOST_TEST(holds(totals, old_totals));
            if (index == 2500) continue; // there the last offset gives the size

            vex::vector<int> segments(queues, old_labels);
            vex::vector<int> ranks;
            BOOST_TEST(throws([&] { vex::expand_segments(offsets, segments, ranks); }, {named, rule}));
            BOOST_TEST(holds(segments, old_labels));
            BOOST_TEST(ranks.size() == 0U);
        }
        check_composition(queues, good);
    };
    for_each_plan(without_two_pass(small_shapes()), check);
    check(make_queues(2));
}

BOOST_AUTO_TEST_CASE(each_segment_is_sorted) {
    for (const queue_list& queues : {make_queues(), make_weighted_queues({2, 0, 1})}) {
        for (const std::size_t size : {0U, 1U, 20'003U}) {
            const std::vector<int> host = random_items<int>(size);
            for (const auto& [name, offsets] : segmentations(size)) {
                BOOST_TEST_INFO_SCOPE(size << " items in " << name << " on " << queues.size() << " devices");
                vex::vector<int> keys(queues, host);
                vex::segmented_sort(keys, vex::vector<int>(queues, offsets), vex::greater<>());
                BOOST_TEST(holds(keys, serial::sort_segments(host, offsets, std::greater<>())));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(short_segments_keep_nans_and_zeros_in_order) {
    constexpr std::array<float, 6> samples{NAN, -NAN, 0.0F, -0.0F, 1.5F, -INFINITY};
    const std::vector<int> picks = random_between(0, 5, 20'003, 1);
    const std::vector<float> host =
        tabulate(picks.size(), [&](std::size_t i) { return samples.at(picks[i]); });
    const std::vector<std::size_t> places = tabulate(host.size(), [](std::size_t i) { return i; });
    offset_list offsets{0};
    for (const int length : random_between(0, 24, 2000, 2))
        offsets.push_back(std::min(offsets.back() + length, static_cast<int>(host.size())));
    const auto sorted = serial::sort_segments(places, offsets, [&](std::size_t a, std::size_t b) {
        return !std::isnan(host[a]) && (std::isnan(host[b]) || host[a] < host[b]);
    });

    for_each_plan(without_two_pass(tuned_shapes()), [&](const queue_list& queues) {
        vex::vector<float> keys(queues, host);
        vex::vector<std::size_t> origins(queues, places);
        vex::segmented_sort_by_key(keys, origins, vex::vector<int>(queues, offsets));
        BOOST_TEST(holds(origins, sorted));
        BOOST_TEST(holds_bits(keys, tabulate(sorted.size(), [&](std::size_t i) { return host[sorted[i]]; })));
    });
}

BOOST_AUTO_TEST_CASE(segments_about_as_long_as_a_tile_are_sorted_stably) {
    const std::vector<int> host = random_between(0, 40, 50'003, 1);
    for_each_plan(without_two_pass(tuned_shapes()), [&](const queue_list& queues) {
        for (const std::size_t longest : {60U, 352U, 353U, 4096U, 5632U, 5633U, 8192U, 8193U}) {
            BOOST_TEST_INFO_SCOPE("up to " << longest << " items");
            const std::array lengths{longest, std::size_t{0}, longest - 1, std::size_t{1}, longest / 2};
            const offset_list offsets =
                offsets_by(host.size(), [&](std::size_t s) { return lengths.at(s % 5); });
            check_stable_sort(queues, host, offsets);
        }
    });
}

BOOST_AUTO_TEST_CASE(a_long_segment_among_short_and_empty_ones_is_sorted_stably) {
    const std::vector<int> host = random_between(0, 40, 300'007, 1);
    for_each_plan(without_two_pass(tuned_shapes()), [&](const queue_list& queues) {
        for (const std::size_t longest : {129U, 2048U, 2049U, 4096U, 4097U}) {
            BOOST_TEST_INFO_SCOPE("up to " << longest << " items");
            const offset_list offsets = offsets_by(host.size(), [&](std::size_t s) {
                return s == 9000 ? longest : s / 5000 % 3 * (s % 11); // a third have no items
            });
            check_stable_sort(queues, host, offsets);
        }
    });
}

BOOST_AUTO_TEST_CASE(a_sort_of_segments_that_would_fit_tiles_checks_their_offsets) {
    const queue_list queues = make_queues();
    const std::vector<int> host = random_items<int>(900);
    vex::vector<int> keys(queues, host);
    for (const offset_list& bad : {offset_list{1, 300, 600, 900},
                                   {0, 300, 299, 900},
                                   {0, 300, 600, 901},
                                   {0, 300, 600, 899},
                                   {0, -300, 600, 900}})
        BOOST_TEST(throws([&] { vex::segmented_sort(keys, vex::vector<int>(queues, bad)); }, {"offset"}));
    BOOST_TEST(holds(keys, host));
}

BOOST_AUTO_TEST_CASE(sorts_are_stable_under_an_order_on_tuples) {
    VEX_FUNCTION(bool, by_sum, (int, a0)(int, a1)(int, b0)(int, b1), return a0 + a1 < b0 + b1;);
    const queue_list queues = make_queues();
    const std::vector<int> first = random_between(0, 5, 20'003, 1);
    const std::vector<int> second = random_between(0, 5, first.size(), 2);
    const std::vector<std::size_t> places = tabulate(first.size(), [](std::size_t i) { return i; });
    const offset_list offsets = skewed_offsets(first.size());

    vex::vector<int> x(queues, first);
    vex::vector<int> y(queues, second);
    vex::vector<std::size_t> origins(queues, places);
    vex::segmented_sort_by_key(std::tie(x, y), origins, vex::vector<int>(queues, offsets), by_sum);

    const auto sorted = serial::sort_segments(places, offsets, [&](std::size_t a, std::size_t b) {
        return first[a] + second[a] < first[b] + second[b];
    });
    BOOST_TEST(holds(origins, sorted));
    BOOST_TEST(holds(x, tabulate(sorted.size(), [&](std::size_t i) { return first[sorted[i]]; })));
    BOOST_TEST(holds(y, tabulate(sorted.size(), [&](std::size_t i) { return second[sorted[i]]; })));
}

BOOST_AUTO_TEST_CASE(a_refused_sort_changes_nothing) {
    const queue_list queues = make_queues();
    vex::vector<int> keys(queues, {3, 2, 1});
    vex::vector<int> values(queues, 2);
    BOOST_TEST(throws([&] { vex::segmented_sort(keys, vex::vector<int>(queues, {0, 1, 2})); },
                      {"segmented_sort", "offset 2 is 2", "3"}));
    BOOST_TEST(throws([&] { vex::segmented_sort_by_key(keys, values, vex::vector<int>(queues, {0, 3})); },
                      {"3 items in the keys", "2 in the values"}));
    BOOST_TEST(holds(keys, {3, 2, 1}));
}

BOOST_AUTO_TEST_CASE(operands_that_do_not_fit_are_refused) {
    const queue_list queues = make_queues();
    const vex::vector<int> values(queues, 6);
    const vex::vector<int> offsets(queues, {0, 2, 6});
    vex::vector<int> totals(queues, 3);
    vex::vector<int> unsized;
    vex::vector<std::int8_t> narrow;

    BOOST_TEST(throws([&] { vex::segmented_reduce(values, offsets, totals); }, {"2 segments", "3 totals"}));
    BOOST_TEST(throws([&] { vex::segmented_reduce(values, unsized, totals); }, {"no offsets"}));
    BOOST_TEST(throws([&] { vex::segmented_reduce(vex::vector<int>(make_queues(2), 6), offsets, unsized); },
                      {"2 devices"}));
    BOOST_TEST(throws([&] { vex::expand_segments(offsets, totals, totals); }, {"two outputs"}));
    BOOST_TEST(
        throws([&] { vex::expand_segments(vex::vector<int>(queues, 130), narrow); }, {"128", "wider"}));
    BOOST_TEST(throws([&] { vex::expand_segments(vex::vector<int>(queues, {0, -4}), unsized); },
                      {"offset 1 is -4"}));
}

BOOST_AUTO_TEST_SUITE_END()
