// Every case also checks that the items around a sub-range stay as they were.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/vexil.hpp>

#include <array>
#include <numeric>
#include <random>
#include <span>

using namespace test;
using vex::subrange;

namespace {

using ints = std::vector<int>;

constexpr std::size_t size = 70'001;

/// A device vector beside the host's idea of it.
struct mirrored {
    mirrored(const queue_list& queues, unsigned seed, int limit = 1000) : host(size) {
        std::mt19937 random(seed);
        std::ranges::generate(host, [&] { return static_cast<int>(random() % limit); });
        device.resize(queues, host);
    }

    std::span<int> span(std::size_t begin, std::size_t count) {
        return std::span(host).subspan(begin, count);
    }
    subrange<int> range(std::size_t begin, std::size_t count) { return {device, begin, begin + count}; }
    verdict agrees() const { return holds(device, host); }

    ints host;
    vex::vector<int> device;
};

void on_one_and_three_devices(const test_body& body) {
    body(make_queues(1));
    body(make_queues(3));
}

static_assert(std::is_assignable_v<subrange<int>, int> && !std::is_assignable_v<subrange<const int>, int>);
static_assert(!vex::detail::output_vector<subrange<const int>> &&
              !vex::detail::output_vector<vex::vector<int>>);

} // namespace

BOOST_AUTO_TEST_SUITE(subranges)

BOOST_AUTO_TEST_CASE(assignment_reads_before_it_stores_at_any_offsets) {
    on_one_and_three_devices([](const queue_list& queues) {
        mirrored x(queues, 1);
        std::mt19937 random(2);
        for (int round = 0; round < 20; ++round) {
            const std::size_t count = round == 0 ? 0 : random() % (size - 1);
            const std::size_t to = random() % (size - count) | 1;
            const std::size_t from = round % 2 == 0 ? to - 1 : random() % (size - count);
            x.range(to, count) = x.range(from, count) + 1;

            const ints old = x.host;
            for (std::size_t i = 0; i < count; ++i)
                x.host[to + i] = old[from + i] + 1;
            BOOST_TEST(x.agrees());
        }
    });
}

BOOST_AUTO_TEST_CASE(an_expression_keeps_its_subranges_and_a_vector_copies_them) {
    on_one_and_three_devices([](const queue_list& queues) {
        mirrored x(queues, 3);
        const auto steps =
            subrange(x.device.begin() + 1, x.device.end()) - subrange(std::as_const(x.device), 0, size - 1);
        const vex::vector<int> found = steps;
        ints expected(size);
        std::adjacent_difference(x.host.begin(), x.host.end(), expected.begin());
        expected.erase(expected.begin());
        BOOST_TEST(holds(found, expected));
        BOOST_TEST(found.partition() == vex::partition(size - 1, queues));

        vex::vector<int> own = subrange(x.range(5, 100), 2, 5);
        BOOST_TEST(holds(own, ints(x.host.begin() + 7, x.host.begin() + 10)));
        own.clear();
        BOOST_TEST(x.agrees());
    });
}

BOOST_AUTO_TEST_CASE(tied_subranges_may_be_partitioned_differently) {
    on_one_and_three_devices([](const queue_list& queues) {
        mirrored x(queues, 4);
        auto front = x.range(1, 30'000);
        auto back = x.range(35'003, 30'000);
        vex::tie(front, back) = std::tie(back, front);
        std::ranges::swap_ranges(x.span(1, 30'000), x.span(35'003, 30'000));
        BOOST_TEST(x.agrees());
    });
}

BOOST_AUTO_TEST_CASE(host_access_reaches_the_right_items) {
    on_one_and_three_devices([](const queue_list& queues) {
        mirrored x(queues, 5);
        x.range(3, 50'000).clear();
        std::ranges::fill(x.span(3, 50'000), 0);
        x.range(9, 10)[2] = x.host[11] = 42;
        x.range(17, 10).map()[1] = x.host[18] = 43;

        const std::array<short, 3> three{7, 8, 9};
        vex::copy(three, x.range(60'001, 3));
        std::ranges::copy(three, x.host.begin() + 60'001);
        BOOST_TEST(x.agrees());

        ints read(size);
        vex::copy(x.range(1, size - 1), std::span(read).subspan(1));
        read[0] = x.host[0];
        BOOST_TEST(holds(read, x.host));
    });
}

BOOST_AUTO_TEST_CASE(scans_and_reductions) {
    on_one_and_three_devices([](const queue_list& queues) {
        mirrored x(queues, 6);
        const std::size_t count = 60'000;
        const auto input = x.span(3, count);
        BOOST_TEST(vex::Reductor<int>(queues)(x.range(3, count)) == std::reduce(input.begin(), input.end()));

        vex::exclusive_scan(x.range(3, count), x.range(9'001, count), 5);
        ints sums(count);
        std::exclusive_scan(input.begin(), input.end(), sums.begin(), 5);
        std::ranges::copy(sums, x.host.begin() + 9'001);
        BOOST_TEST(x.agrees());
    });
}

BOOST_AUTO_TEST_CASE(a_scan_gives_the_same_bits_wherever_its_items_lie) {
    const auto check = [queues = make_queues()]<class T>(const std::vector<T>& host) {
        const vex::vector<T> whole(queues, host);
        vex::vector<T> aligned;
        vex::inclusive_scan(whole, aligned);
        std::vector<T> expected(size);
        vex::copy(aligned, expected);
        expected.insert(expected.begin(), T{7});
        expected.push_back(T{7});

        vex::vector<T> shifted(queues, std::vector<T>(size + 2, T{7}));
        vex::inclusive_scan(whole, subrange(shifted, 1, size + 1));
        BOOST_TEST(holds(shifted, expected));
    };
    check(random_items<std::uint8_t>(size));
    check(tabulate(size, [](std::size_t i) { return 1 / static_cast<float>(i + 1); }));
    check(tabulate(size, [](std::size_t i) { return 1 / static_cast<double>(i + 1); }));
}

BOOST_AUTO_TEST_CASE(sorts_and_merges) {
    on_one_and_three_devices([](const queue_list& queues) {
        mirrored keys(queues, 7);
        mirrored values(queues, 8);
        const std::size_t count = 40'000;
        vex::sort_by_key(keys.range(1, count), values.range(29'001, count));

        std::vector<std::pair<int, int>> pairs;
        pairs.reserve(count);
        for (std::size_t i = 0; i < count; ++i)
            pairs.emplace_back(keys.host[1 + i], values.host[29'001 + i]);
        std::ranges::stable_sort(pairs, {}, &std::pair<int, int>::first);
        for (std::size_t i = 0; i < count; ++i)
            std::tie(keys.host[1 + i], values.host[29'001 + i]) = pairs[i];
        BOOST_TEST(keys.agrees());
        BOOST_TEST(values.agrees());

        vex::merge(keys.range(1, 20'000), keys.range(10'001, 30'000), values.range(7, 50'000));
        std::ranges::merge(keys.span(1, 20'000), keys.span(10'001, 30'000), values.host.begin() + 7);
        BOOST_TEST(values.agrees());
    });
}

BOOST_AUTO_TEST_CASE(results_of_unknown_size_go_to_the_front) {
    on_one_and_three_devices([](const queue_list& queues) {
        mirrored x(queues, 9);
        mirrored out(queues, 10);
        const auto items = x.range(1, 60'000);
        const std::size_t kept = vex::copy_if(items, items < 500, out.range(30'001, 35'000));
        const auto end = std::ranges::copy_if(x.span(1, 60'000), out.host.begin() + 30'001, [](int item) {
                             return item < 500;
                         }).out;
        BOOST_TEST(kept == static_cast<std::size_t>(end - out.host.begin() - 30'001));
        BOOST_TEST(out.agrees());

        BOOST_TEST(throws([&] { vex::copy_if(items, items < 500, out.range(1, 10)); },
                          {"copy_if", std::to_string(kept), "only 10", "sub-range"}));
    });
}

BOOST_AUTO_TEST_CASE(segment_totals_and_counts) {
    on_one_and_three_devices([](const queue_list& queues) {
        mirrored x(queues, 11, 4);
        mirrored out(queues, 12);
        const vex::vector<int> offsets(queues, ints{-1, 0, 5, 5, 60'000, -1});
        vex::segmented_reduce(x.range(3, 60'000), subrange(offsets, 1, 5), out.range(41'001, 3));
        out.host[41'001] = std::reduce(x.host.begin() + 3, x.host.begin() + 8);
        out.host[41'002] = 0;
        out.host[41'003] = std::reduce(x.host.begin() + 8, x.host.begin() + 60'003);

        vex::histogram(x.range(3, 60'000), out.range(5, 4));
        for (int bin = 0; bin < 4; ++bin)
            out.host[5 + bin] = static_cast<int>(std::ranges::count(x.span(3, 60'000), bin));
        BOOST_TEST(out.agrees());
    });
}

BOOST_AUTO_TEST_CASE(bad_bounds_and_resizing_throw) {
    mirrored x(make_queues(2), 13);
    BOOST_TEST(throws([&] { subrange(x.device, 5, size + 1); }, {"subrange", "[5, 70002)", "70001"}));
    BOOST_TEST(throws([&] { subrange(x.device, 5, 4); }, {"[5, 4)"}));
    BOOST_TEST(throws([&] { x.range(5, 10).resize(x.device.queue_list(), 3); }, {"sub-range of 10"}));
    BOOST_TEST(throws([&] { x.range(5, 10) = x.range(5, 11); }, {"10", "11"}));
    BOOST_TEST(throws([&] { vex::copy(x.range(5, 10), std::span(x.host).first(9)); }, {"10", "only 9"}));
    BOOST_TEST(x.agrees());
}

BOOST_AUTO_TEST_SUITE_END()
