// Members that VEX_STRUCT leaves out travel with their items, and padding loses none.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/serial.hpp"

#include <vexil/vexil.hpp>

#include <boost/mpl/list.hpp>

#include <algorithm>
#include <complex>
#include <iterator>
#include <tuple>

using namespace test;

namespace {

// Each has a key, by which it is ordered. `made` gives all its other members values that tell items apart.
struct hides_last {
    double key;
    int cell;
    int id;

    static hides_last made(int key, int id) { return {1.0 * key, 7, id}; }
    bool operator==(const hides_last&) const = default;
};
VEX_STRUCT(hides_last, key, cell);

struct hides_between {
    std::uint8_t key;
    std::uint8_t low;
    std::uint16_t id;
    float weight;
    float other;
    std::int16_t last;
    std::int16_t after_last;

    static hides_between made(int key, int id) {
        const auto half = static_cast<std::uint16_t>(id);
        return {static_cast<std::uint8_t>(key),
                static_cast<std::uint8_t>(id),
                half,
                2,
                0.5F * static_cast<float>(half),
                3,
                static_cast<std::int16_t>(-id)};
    }
    bool operator==(const hides_between&) const = default;
};
VEX_STRUCT(hides_between, key, weight, last);

struct hides_everywhere {
    int id;
    int key;
    hides_last inner[2];
    std::int8_t after_array;
    std::int8_t odd;
    std::int8_t grid[2][2];
    std::int16_t in_gap;
    double last;

    static hides_everywhere made(int key, int id) {
        return {id,
                key,
                {{1, 2, id + 1}, {3, 4, id + 2}},
                static_cast<std::int8_t>(id),
                5,
                {{6, 7}, {8, 9}},
                static_cast<std::int16_t>(id + 3),
                10};
    }
    bool operator==(const hides_everywhere&) const = default;
};
VEX_STRUCT(hides_everywhere, key, inner, odd, grid, last);

struct hides_nothing {
    std::int8_t grid[2][2];
    cl_float2 lanes;
    std::complex<double> z;
    int cell;
};
VEX_STRUCT(hides_nothing, grid, lanes, z, cell);

struct hides_in_union {
    union {
        std::int8_t small;
        std::int64_t large;
    };
    double after;
};
VEX_STRUCT(hides_in_union, small, after);

struct holds_two {
    hides_last first;
    hides_between second;
    int count;
};
VEX_STRUCT(holds_two, first, second, count);

/// No filler can share a union with the table, since an initialiser's braces would change their meaning.
struct padded_table {
    std::uint8_t marks[2][2];
    std::uint64_t sum;
    std::uint64_t last;

    bool operator==(const padded_table&) const = default;
    friend std::ostream& operator<<(std::ostream& out, const padded_table& item) {
        return out << '{' << +item.marks[0][0] << " ..., " << item.sum << ", " << item.last << '}';
    }
};
VEX_STRUCT(padded_table, marks, sum, last);

struct merge_tables {
    VEX_DUAL_FUNCTOR(padded_table, (padded_table, a)(padded_table, b), a.sum += b.sum; a.last = b.last;
                     return a;)
};

template <class T>
struct on_keys {
    VEX_FUNCTION(int, key_of, (T, item), return item.key;);
    VEX_FUNCTION(bool, before, (T, a)(T, b), return a.key < b.key;);
    VEX_FUNCTION(T, larger, (T, a)(T, b), return b.key > a.key ? b : a;);
    VEX_FUNCTION(T, raised, (T, item), item.key += 1; return item;);
};

using hiding_types = boost::mpl::list<hides_last, hides_between, hides_everywhere>;

} // namespace

BOOST_AUTO_TEST_SUITE(struct_bytes)

BOOST_AUTO_TEST_CASE_TEMPLATE(primitives_and_functions_move_whole_items, T, hiding_types) {
    constexpr std::size_t size = 1003;
    const on_keys<T> on;
    const queue_list queues = make_queues();
    const std::vector<int> keys = random_between(0, 99, size);
    const auto host =
        tabulate(size, [&](std::size_t i) { return T::made(keys[i], static_cast<int>(i) + 1); });
    const auto by_key = [](const T& a, const T& b) { return a.key < b.key; };
    const T scalar = T::made(50, 77);
    const vex::vector<T> items(queues, host);

    vex::vector<T> gathered, chosen, changed;
    vex::tie(gathered, chosen, changed) =
        std::tie(vex::permutation(size - 1 - vex::element_index())(items),
                 if_else(on.key_of(items) < 50, items, scalar), on.raised(items));
    BOOST_CHECK(download(gathered) == std::vector(host.rbegin(), host.rend()));
    BOOST_CHECK(download(chosen) == tabulate(size, [&](auto i) { return keys[i] < 50 ? host[i] : scalar; }));
    BOOST_CHECK(download(changed) ==
                tabulate(size, [&](auto i) { return T::made(keys[i] + 1, static_cast<int>(i) + 1); }));

    vex::inclusive_scan(items, chosen, on.larger);
    T record = host.front();
    BOOST_CHECK(download(chosen) ==
                tabulate(size, [&](auto i) { return record = std::max(record, host[i], by_key); }));

    std::vector<T> expected = host;
    std::ranges::stable_sort(expected, by_key);
    changed = items;
    vex::sort(changed, on.before);
    BOOST_CHECK(download(changed) == expected);
}

BOOST_AUTO_TEST_CASE(padding_after_a_table_loses_no_member_in_a_fold) {
    const auto host = random_items<padded_table>(50'001);
    const std::vector<int> runs = random_runs(host.size(), 3000);
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        const vex::vector<padded_table> items(queues, host);
        vex::vector<padded_table> output;
        vex::inclusive_scan(items, output, merge_tables{});
        BOOST_TEST(holds(output, serial::inclusive_scan(host, merge_tables{})));

        vex::vector<int> run_keys;
        vex::reduce_by_key(vex::vector<int>(queues, runs), items, run_keys, output, same_key, merge_tables{});
        BOOST_TEST(holds(output, serial::run_totals(runs, host, merge_tables{})));
    });
}

BOOST_AUTO_TEST_CASE(padding_after_a_table_loses_no_member_in_a_move) {
    VEX_FUNCTION(int, is_odd, (padded_table, item), return item.sum % 2;);
    VEX_FUNCTION(bool, smaller_sum, (padded_table, a)(padded_table, b), return a.sum < b.sum;);
    const auto has_odd_sum = [](const padded_table& item) { return item.sum % 2 == 1; };
    const auto host = random_items<padded_table>(50'001);
    const vex::vector<padded_table> items(make_queues(), host);

    vex::vector<padded_table> output = if_else(is_odd(items), items, host[0]);
    BOOST_TEST(
        holds(output, tabulate(host.size(), [&](auto i) { return host[has_odd_sum(host[i]) ? i : 0]; })));

    std::vector<padded_table> expected;
    std::ranges::copy_if(host, std::back_inserter(expected), has_odd_sum);
    vex::copy_if(items, is_odd(items), output);
    BOOST_TEST(holds(output, expected));

    std::ranges::stable_sort(expected, {}, &padded_table::sum);
    vex::sort(output, smaller_sum);
    BOOST_TEST(holds(output, expected));
}

BOOST_AUTO_TEST_CASE(built_in_orders_and_equality_read_only_the_listed_members) {
    const queue_list queues = make_queues();
    vex::vector<hides_last> items(queues, {{2, 0, 9}, {1, 0, 8}, {2, 0, 7}, {1, 0, 6}});
    vex::sort(items);
    BOOST_CHECK(download(items) == (std::vector<hides_last>{{1, 0, 8}, {1, 0, 6}, {2, 0, 9}, {2, 0, 7}}));

    vex::vector<hides_last> firsts;
    vex::unique(items, firsts);
    BOOST_CHECK(download(firsts) == (std::vector<hides_last>{{1, 0, 8}, {2, 0, 9}}));
}

BOOST_AUTO_TEST_CASE(braces_initialise_the_listed_members) {
    VEX_FUNCTION(holds_two, braced, (int, n), holds_two r = {{1, 2}, {3, 4, 5}, n}; return r;);
    VEX_FUNCTION(holds_two, elided, (int, n), holds_two r = {1, 2, 3, 4, 5, n}; return r;);
    VEX_FUNCTION(hides_nothing, nested, (int, n), hides_nothing r = {{{1, 2}, {3, 4}}, {5, 6}, {7, 8}, n};
                 return r;);

    const vex::vector<int> six(make_queues(), std::vector{6});
    vex::vector<holds_two> with_braces, without_braces;
    vex::vector<hides_nothing> deep;
    vex::tie(with_braces, without_braces, deep) = std::tie(braced(six), elided(six), nested(six));
    for (const holds_two& r : {download(with_braces)[0], download(without_braces)[0]})
        BOOST_CHECK(std::tie(r.first.key, r.first.cell, r.second.key, r.second.weight, r.second.last,
                             r.count) == std::tuple(1, 2, 3, 4, 5, 6));
    const hides_nothing r = download(deep)[0];
    BOOST_CHECK(std::tuple(r.grid[1][0], r.lanes.s[1], r.z.imag(), r.cell) == std::tuple(3, 6, 8, 6));
}

BOOST_AUTO_TEST_CASE(mere_padding_is_told_from_members) {
    using vex::detail::members_listed;
    using vex::detail::type_of;
    BOOST_CHECK(type_of<padded>()->listed == members_listed::all);
    BOOST_CHECK(type_of<hides_nothing>()->listed == members_listed::all);
    BOOST_CHECK(type_of<holds_two>()->listed == members_listed::all);
    BOOST_CHECK(type_of<hides_last>()->listed == members_listed::perhaps_not_all);
    BOOST_CHECK(type_of<hides_in_union>()->listed == members_listed::perhaps_not_all);
}

BOOST_AUTO_TEST_SUITE_END()
