// exact_plus and SUM_Exact. Results are compared as bits, so a run on any device also compares it with all
// the others.
#include "support/exact_sums.hpp"
#include "algorithms/fold/exact_runs.hpp"
#include "launch/tuning.hpp"

#include <vexil/graph.hpp>
#include <vexil/mapreduce.hpp>
#include <vexil/vexil.hpp>

#include <boost/mpl/list.hpp>

using namespace test;

namespace {

using exact_types = boost::mpl::list<float, double>;
using vex::detail::group_method;

template <class T>
void check_exact_totals(const queue_list& queues, std::size_t size, std::uint64_t seed) {
    summing::sampler<T> draw(seed);
    for (const int spread : {1, 20, 60, 3000}) {
        std::vector<T> items = draw.run(size, spread, spread > 20);
        const T sum = summing::true_sum(items);
        BOOST_TEST(summing::sums_to(queues, items, sum));
        std::ranges::sort(items);
        BOOST_TEST(summing::sums_to(queues, items, sum));
    }
}

template <class T>
void check_every_exact_fold(const queue_list& queues, summing::range exponents, std::uint64_t seed) {
    const summing::keyed_runs<T> many(summing::random_runs<T>(exponents, 3000, 70'001, seed));
    const summing::keyed_runs<T> few(summing::random_runs<T>(exponents, 5, 20'000, seed));
    const summing::keyed_runs<T> stubby(summing::random_runs<T>(exponents, 1000, 16, seed));
    BOOST_TEST(summing::sums_by_key(queues, many));
    BOOST_TEST(summing::sums_segments(queues, many, T(0)));
    BOOST_TEST(summing::sums_segments(queues, stubby, T(-0.1)));
    for (const group_method method :
         {group_method::dense, group_method::hash, group_method::hashed_sort, group_method::sort}) {
        BOOST_TEST(summing::sums_groups(queues, few, method));
        BOOST_TEST(summing::sums_groups(queues, many, method));
    }
    for (const int axis : {0, 1}) {
        BOOST_TEST(summing::sums_along(queues, few, axis));
        BOOST_TEST(summing::sums_along(queues, stubby, axis));
    }
}

/// Checks the results that are not in doubt. On one device the marks can be seen. `tried_on` is for
/// first_attempt().
template <class T>
std::size_t doubts_of_first_attempt(const queue_list& queues, const summing::run_list<T>& runs,
                                    const queue_list& tried_on) {
    using namespace vex::detail;
    const summing::keyed_runs<T> input(runs);
    vex::vector<int> keys(queues, input.keys);
    vex::vector<T> values(queues, input.values);
    const keyed_values call =
        keyed<T>(keys, values, vex::equal_to<int>(), vex::exact_plus<T>(), keys, values);
    reduce_by_key(exact_rule("test", call.op, type_of<T>()).first_attempt(tried_on), call, call.keys,
                  call.values);

    auto found = summing::bits(download(values));
    std::size_t doubts = 0;
    for (std::size_t r = 0; r < found.size(); ++r) {
        if (found[r] != (summing::bits(summing::limits<T>::quiet_NaN()) | 1U)) continue;
        found[r] = input.sums.at(r);
        ++doubts;
    }
    BOOST_TEST(holds(found, input.sums));
    return doubts;
}

struct exact_job {
    VEX_MAP(int, double, (double, item), emit(0, item););
    vex::exact_plus<double> combine;
};

} // namespace

BOOST_AUTO_TEST_SUITE(exact_sums)

BOOST_AUTO_TEST_CASE_TEMPLATE(known_sums_have_their_bits, T, exact_types) {
    for_each_layout([](const queue_list& queues) {
        for (const auto& [items, sum] : summing::known_sums<T>()) {
            BOOST_TEST(summing::bits(summing::true_sum(items)) == summing::bits(sum));
            BOOST_TEST(summing::sums_to(queues, items, sum));
        }
    });
}

// The sums are those that Python's math.fsum gives.
BOOST_AUTO_TEST_CASE(a_million_items_have_the_same_bits_everywhere) {
    std::vector<float> floats(1'000'003);
    std::vector<double> doubles(floats.size());
    for (std::size_t i = 0; i < floats.size(); ++i) {
        const auto whole = static_cast<std::int32_t>(static_cast<std::uint32_t>(i * i * 2654435761U));
        doubles[i] = std::ldexp(whole / 3.0, static_cast<int>(i % 41) - 60);
        floats[i] = static_cast<float>(doubles[i]);
    }
    for_each_layout([&](const queue_list& queues) {
        BOOST_TEST(summing::sums_to(queues, floats, 0x1.1b5e78p+11F));
        BOOST_TEST(summing::sums_to(queues, doubles, 0x1.1b5db28e69f76p+11));
    });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(totals_are_the_nearest_real_in_any_order, T, exact_types) {
    for_each_layout([](const queue_list& queues) {
        for (const std::size_t size : {0, 1, 127, 128, 129, 40'001})
            check_exact_totals<T>(queues, size, size);

        // Each fills its window to the brim.
        std::vector<T> items(5000, 8 - 4 * summing::limits<T>::epsilon());
        std::fill_n(items.begin(), 1024, T(1));
        BOOST_TEST(summing::sums_to(queues, items, summing::true_sum(items)));
    });
}

BOOST_AUTO_TEST_CASE(a_total_takes_in_init_and_stays_on_the_devices) {
    for_each_layout([](const queue_list& queues) {
        vex::vector<double> x(queues, {1e300, 1, -3e300, 0.5});
        BOOST_TEST((vex::Reductor<double, vex::exact_plus<double>>(queues)(x, 2e300)) == 1.5);

        x = vex::vector<double>(queues, {1e300, 1, -1e300, 0.5});
        vex::device_scalar<double> sum(queues);
        const vex::recording step =
            vex::record(queues, [&] { vex::tie(x, sum) = std::tie(2 * x, vex::reduce<vex::SUM_Exact>(x)); });
        step.replay(3);
        BOOST_TEST(sum.get() == 6.0);
    });
}

BOOST_AUTO_TEST_CASE(an_init_without_items_is_summed_too) {
    const queue_list queues = make_queues();
    const vex::Reductor<float, vex::SUM_Exact> sum(queues);
    const vex::vector<float> none(queues, 0);
    constexpr float nan = summing::limits<float>::quiet_NaN();
    for (const auto& [init, expected] : {std::pair(-0.0F, 0.0F), {-nan, nan}, {-0x1p-149F, -0x1p-149F}})
        BOOST_TEST(summing::bits(sum(none, init)) == summing::bits(expected));
}

// The last block of each launch must leave the queue's common tally as it found it.
BOOST_AUTO_TEST_CASE(a_total_leaves_nothing_for_the_next) {
    const queue_list queues = make_queues();
    std::vector<double> items(100'000, -0.1);
    items.back() = summing::limits<double>::infinity();
    BOOST_TEST(summing::sums_to(queues, items, items.back()));
    BOOST_TEST(summing::sums_to(queues, std::vector<float>(100'000, 0.5F), 50'000.0F));
    BOOST_TEST(summing::sums_to(queues, std::vector<double>(100'000, 0.5), 50'000.0));
}

// A total is rounded from its leading words, wherever they lie, and whether anything follows them.
BOOST_AUTO_TEST_CASE(the_least_item_breaks_a_tie_at_any_distance) {
    const queue_list queues = make_queues();
    constexpr double least = summing::limits<double>::denorm_min();
    for (int exponent = -900; exponent < 1023; exponent += exponent < -760 ? 1 : 61)
        for (const double power : {std::ldexp(1.0, exponent), -std::ldexp(1.0, exponent)})
            for (const double rest : {0.0, least, -least})
                for (const double tie : {0x1p-53 * power, -0x1p-54 * power}) {
                    const std::vector items{power, tie, rest};
                    BOOST_TEST(summing::sums_to(queues, items, summing::true_sum(items)));
                }
}

BOOST_AUTO_TEST_CASE(a_first_attempt_is_right_or_in_doubt) {
    const queue_list queues = make_queues();
    const auto doubts_among = [&](const summing::run_list<double>& runs) {
        return doubts_of_first_attempt(queues, runs, {});
    };
    BOOST_TEST(doubts_among(summing::random_runs<double>(summing::range::narrow, 500, 3000)) == 0U);
    BOOST_TEST(doubts_among(summing::random_runs<double>(summing::range::whole, 5000, 3000)) > 0U);
    BOOST_TEST(doubts_among({{1, 0x1p-53, 1e-200, 1e-300}, {-1, -0x1p-53, -1e-200, -1e-300}, {0, 1e-300}}) ==
               0U);

    // A tie, and items near the last word that is kept, whose lost parts may or may not add up to a unit.
    summing::sampler<double> draw(3);
    summing::run_list<double> ties(5000);
    for (std::vector<double>& run : ties) {
        run = {1, draw.below(2) == 0 ? 0x1p-53 : 0x3p-53};
        for (std::size_t more = draw.below(6); more > 0; --more)
            run.push_back(draw.item(draw.below(2) == 0 ? -180 : -245, 5));
        draw.shuffle(run);
    }
    BOOST_TEST(doubts_among(ties) < ties.size());
}

// On NVIDIA's GPUs that attempt keeps brackets. A later one would hide its faults.
BOOST_AUTO_TEST_CASE_TEMPLATE(the_fastest_attempt_decides_usual_runs, T, exact_types) {
    const queue_list queues = make_queues();
    summing::sampler<T> draw(4);
    summing::run_list<T> usual{{-T(0)}, {-T(0), -T(0)}, {3, -3}, {summing::limits<T>::denorm_min()}};
    for (std::size_t r = 0; r < 3000; ++r) {
        usual.emplace_back(r == 1000 ? 70'001 : 1 + draw.below(12));
        std::ranges::generate(usual.back(), [&] { return draw.item(r % 2 == 0 ? -149 : 0, 12); });
    }
    BOOST_TEST(doubts_of_first_attempt(queues, usual, queues) == 0U);

    const auto hard = summing::random_runs<T>(summing::range::whole, 5000, 3000);
    BOOST_TEST(doubts_of_first_attempt(queues, hard, queues) < hard.size() / 2);
    BOOST_TEST(summing::sums_by_key(queues, summing::keyed_runs<T>(hard)));
}

BOOST_AUTO_TEST_CASE(runs_and_groups_of_doubles_are_exact) {
    const summing::keyed_runs<double> input(summing::random_runs<double>(summing::range::whole, 200, 9000));
    for_each_layout([&](const queue_list& queues) { BOOST_TEST(summing::sums_by_key(queues, input)); });
    BOOST_TEST(summing::sums_groups(make_queues(), input, group_method::dense));
}

BOOST_AUTO_TEST_CASE(segments_of_floats_are_exact) {
    const summing::keyed_runs<float> input(summing::random_runs<float>(summing::range::whole, 200, 9000));
    for_each_layout(
        [&](const queue_list& queues) { BOOST_TEST(summing::sums_segments(queues, input, 0x1p-149F)); });
}

BOOST_AUTO_TEST_CASE(columns_of_doubles_are_exact) {
    const summing::keyed_runs<double> input(summing::random_runs<double>(summing::range::whole, 30, 300));
    for_each_layout([&](const queue_list& queues) { BOOST_TEST(summing::sums_along(queues, input, 0)); });
}

BOOST_AUTO_TEST_CASE(what_cannot_be_exact_throws) {
    const queue_list queues = make_queues();
    vex::vector<int> keys(queues, {1, 1});
    vex::vector<double> x(queues, {1, 2});
    const vex::exact_plus<double> plus;
    BOOST_TEST(throws([&] { vex::inclusive_scan(x, x, plus); }, {"exact_plus", "use vex::plus"}));
    BOOST_TEST(
        throws([&] { vex::inclusive_scan_by_key(keys, x, x, vex::equal_to<int>(), plus); }, {"exact_plus"}));
    BOOST_TEST(throws([&] { vex::reduce_by_group(keys, x, keys, x, vex::exact_plus<float>()); },
                      {"reduce_by_group", "exact_plus<float>", "double"}));
    BOOST_TEST(holds(x, {1, 2}));

    vex::vector<double> unsized;
    const vex::vector<int> offsets(queues, {0, 2});
    BOOST_TEST(throws([&] { vex::inclusive_scan(x, unsized, plus); }, {"exact_plus"}));
    BOOST_TEST(throws([&] { vex::inclusive_scan_by_key(keys, x, unsized, vex::equal_to<int>(), plus); },
                      {"exact_plus"}));
    BOOST_TEST(throws([&] { vex::segmented_inclusive_scan(x, offsets, unsized, plus); }, {"exact_plus"}));
    BOOST_TEST(unsized.size() == 0U);
    BOOST_TEST(
        throws([&] { vex::record(queues, [&] { vex::reduce_by_group(keys, x, keys, x, plus); }).replay(); },
               {"record", "reduce_by_group"}));
}

// Accumulators are the widest totals that look-back carries, and this run is longer than a span of its tiles.
BOOST_AUTO_TEST_CASE(a_long_run_keeps_the_runs_before_it) {
    const summing::keyed_runs<float> runs(
        summing::random_runs<float>(summing::range::narrow, 3000, 70'001, 1));
    for_each_plan(small_shapes(),
                  [&](const queue_list& queues) { BOOST_TEST(summing::sums_by_key(queues, runs)); });
}

BOOST_AUTO_TEST_CASE(the_widest_accumulators_fit_the_shared_memory_of_chunks) {
    plan_list plans = small_shapes();
    std::erase_if(plans, [](const plan& each) {
        return each.choices.forced_schedule != vex::detail::schedule::chunks;
    });
    BOOST_REQUIRE(!plans.empty());
    const summing::keyed_runs<double> runs(summing::random_runs<double>(summing::range::whole, 300, 7001, 1));
    for_each_plan(plans, [&](const queue_list& queues) { BOOST_TEST(summing::sums_by_key(queues, runs)); });

    // A CPU has room to spare, so the plan for a GPU's is checked too. A worker keeps two chunks.
    using namespace vex::detail;
    constexpr std::size_t shared_bytes = 48 << 10;
    const workload work{.kept_item = 288};
    const queue_list narrow = plans.front().applied_to({make_queue_with_shared_memory(shared_bytes)});
    BOOST_TEST(2 * plan_launch(narrow[0], engine::scan, work, 7001).shape.items() * work.kept_item <=
               shared_bytes);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(wide_exact_sums, *boost::unit_test::precondition(is_long_run))

BOOST_AUTO_TEST_CASE_TEMPLATE(totals_are_exact_under_every_plan, T, exact_types) {
    for_each_layout(all_shapes(), [](const queue_list& queues) {
        for (const auto& [items, sum] : summing::known_sums<T>())
            BOOST_TEST(summing::sums_to(queues, items, sum));
        for_each_size(queues, [&](std::size_t size) { check_exact_totals<T>(queues, size, size); });
    });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(folds_are_exact_under_every_plan, T, exact_types) {
    std::uint64_t seed = 0;
    for_each_layout(all_shapes(), [&](const queue_list& queues) {
        for (const summing::range exponents : {summing::range::narrow, summing::range::whole})
            check_every_exact_fold<T>(queues, exponents, ++seed);
    });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(folds_serve_in_expressions_and_recordings, T, exact_types) {
    for_each_layout([](const queue_list& queues) {
        const T big = summing::limits<T>::max() / 4;
        const std::vector<T> items{big, 1, -big, 1, 2, big, 2, -big};
        const vex::multi_array<T, 2> table(queues, vex::extents[2][4], items);
        vex::multi_array<T, 2> shares(queues, vex::extents[2][4]);
        const auto divide = [&] { shares = table / vex::reduce<vex::SUM_Exact>(table, 1, vex::keep_axes); };
        const std::vector<T> expected{big / 2, 0.5, -big / 2, 0.5, 0.5, big / 4, 0.5, -big / 4};
        divide();
        BOOST_TEST(holds(shares.vec(), expected));
        shares = 0;
        vex::record(queues, divide).replay();
        BOOST_TEST(holds(shares.vec(), expected));

        const vex::vector<int> keys(queues, {0, 0, 0, 0, 1, 1, 1, 1});
        vex::vector<int> run_keys(queues, 3);
        vex::vector<T> totals(queues, {9, 9, 9});
        vex::device_scalar<int> count(queues);
        vex::reduce_by_key_into(keys, table.vec(), run_keys, totals, vex::equal_to<int>(),
                                vex::exact_plus<T>(), count);
        BOOST_TEST(count.get() == 2);
        BOOST_TEST(holds(totals, {2, 4, 9}));
        vex::reduce_by_key_into(keys, -table.vec(), run_keys, totals, vex::equal_to<int>(),
                                vex::exact_plus<T>());
        BOOST_TEST(holds(totals, {-2, -4, 9}));
    });
}

BOOST_AUTO_TEST_CASE(items_may_be_none_or_of_other_types) {
    for_each_layout([](const queue_list& queues) {
        const vex::exact_plus<double> plus;
        const vex::vector<float> floats(queues, {7, 1e30F, 0x1p-40F, 1, -1e30F, 7});
        const vex::vector<int> keys(queues, {0, 1, 1, 1, 1, 2});
        vex::vector<int> found;
        vex::vector<double> totals;
        vex::reduce_by_group(keys, floats, found, totals, plus);
        BOOST_TEST(holds(totals, {7, 1 + 0x1p-40, 7}));
        BOOST_TEST((vex::Reductor<double, vex::SUM_Exact>(queues)(floats)) == 15 + 0x1p-40);
        BOOST_TEST((vex::Reductor<float, vex::SUM_Exact>(queues)(floats > 1)) == 3);

        vex::multi_array<vex::float16, 2> halves(queues, vex::extents[2][3000]);
        halves = 1.5F;
        vex::vector<float> rows(queues, 2);
        rows = vex::reduce<vex::SUM_Exact>(halves, 1) + vex::reduce<vex::SUM_Exact>(halves);
        BOOST_TEST(holds(rows, {13'500, 13'500}));

        const vex::vector<double> none(queues, 0);
        const vex::vector<int> no_keys(queues, 0);
        BOOST_TEST(vex::reduce_by_group(no_keys, none, found, totals, plus) == 0U);
        vex::vector<double> segment_totals;
        vex::segmented_reduce(none, vex::vector<int>(queues, {0, 0, 0}), segment_totals, 0.5, plus);
        BOOST_TEST(holds(segment_totals, {0.5, 0.5}));
        segment_totals =
            vex::reduce<vex::SUM_Exact>(vex::multi_array<double, 2>(queues, vex::extents[2][0]), 1) +
            vex::reduce<vex::SUM_Exact>(none);
        BOOST_TEST(holds(segment_totals, {0, 0}));
    });
}

BOOST_AUTO_TEST_CASE(a_sum_may_have_more_than_2_to_the_32_items) {
    constexpr std::size_t size = (std::size_t{1} << 32) + 5;
    const double item = 2 - 0x1p-52;
    const vex::Reductor<double, vex::SUM_Exact> sum(make_queues());
    BOOST_TEST(sum(item + 0 * vex::element_index(0, size)) == item * static_cast<double>(size));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(relaxed_arithmetic_changes_nothing, T, exact_types) {
    const queue_list queues = make_queues();
    constexpr std::array of_dialect{"-cl-fast-relaxed-math", "--use_fast_math", "-ffast-math"};
    const auto dialect = static_cast<std::size_t>(queues[0].device().traits().language);
    const vex::scoped_compile_options relaxed(queues, of_dialect.at(dialect));
    for (const auto& [items, sum] : summing::known_sums<T>())
        BOOST_TEST(summing::sums_to(queues, items, sum));
    BOOST_TEST(summing::sums_by_key(
        queues, summing::keyed_runs<T>(summing::random_runs<T>(summing::range::whole, 200, 900))));
}

BOOST_AUTO_TEST_CASE(jobs_graphs_and_scans_of_lines_refuse_it) {
    const queue_list queues = make_queues();
    const vex::exact_plus<double> plus;
    const vex::vector<int> ids(queues, {0, 1});
    vex::vector<double> x(queues, {1, 2});
    const vex::graph<double> edges(2, ids, ids, x);
    vex::multi_array<double, 2> table(queues, vex::extents[2][2], std::vector<double>(4));
    BOOST_TEST(throws([&] { vex::map_reduce(exact_job(), x); }, {"exact_plus"}));
    BOOST_TEST(throws([&] { vex::gather_edges(edges, edges.values(), x, 0.0, plus); }, {"exact_plus"}));
    BOOST_TEST(throws([&] { table = vex::inclusive_scan(table, 1, plus); }, {"exact_plus"}));
}

BOOST_AUTO_TEST_SUITE_END()
