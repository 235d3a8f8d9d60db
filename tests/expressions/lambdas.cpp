// Generic lambdas as functions in expressions. Most also run on the host's values, which is the reference.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/complex.hpp>
#include <vexil/replicate.hpp>
#include <vexil/vexil.hpp>

#include <complex>
#include <optional>
#include <random>

using namespace test;

namespace {

constexpr std::size_t traced_size = 1003;

template <class Then, class Otherwise>
    requires std::is_arithmetic_v<Then>
auto if_else(bool condition, Then then, Otherwise otherwise) {
    return condition ? then : otherwise;
}

/// `hidden` is left out of its VEX_STRUCT.
struct mote {
    affine map;
    int grid[2][3];
    int hidden;
    bool components;

    bool operator==(const mote&) const = default;
    friend std::ostream& operator<<(std::ostream& out, const mote& item) { return out << item.map; }
};
VEX_STRUCT(mote, components, map, grid);

/// The lambda gives on the devices what it gives on the host.
template <class T, class F>
verdict agrees(const queue_list& queues, const std::vector<T>& host, const F& lambda) {
    const auto expected = tabulate(host.size(), [&](std::size_t i) { return lambda(host[i]); });
    const vex::vector<T> x(queues, host);
    return holds(vex::vector<typename decltype(expected)::value_type>(vex::make_function(lambda)(x)),
                 expected);
}

std::size_t programs_built(const queue_list& queues) {
    const auto counts = vex::backend::get_statistics(queues);
    return counts.compiles + counts.disk_hits;
}

unsigned common_divisor = 7;

/// A value that is made of others at random, with choices that guard divisions, and much sharing.
struct random_lambda {
    template <class T>
    T operator()(const T& start) const {
        std::mt19937 engine(seed);
        std::vector<T> values{start};
        for (int step = 0; step < 40; ++step) {
            const T a = values[engine() % values.size()];
            const T b = values.back();
            const T c = values[values.size() - 1 - engine() % std::min<std::size_t>(values.size(), 3)];
            const auto number = static_cast<unsigned>(engine());
            switch (engine() % 5) {
            case 0: values.push_back(a * (number | 1U) + b); break;
            case 1: values.push_back(a ^ (b >> number % 32)); break;
            case 2: values.push_back(if_else(a > c, b / (a | 1U), b + c)); break;
            case 3: values.push_back(b + (a % 3U == 1U && c % (b | 1U) > 9U)); break;
            default: values.push_back(b - (a < b || c / (a | 1U) == b % 2U));
            }
        }
        return values.back();
    }

    unsigned seed;
};

} // namespace

BOOST_AUTO_TEST_SUITE(lambdas)

BOOST_AUTO_TEST_CASE(loops_over_host_values_unroll) {
    const auto host = random_items<unsigned>(traced_size);
    const queue_list queues = make_queues(3);

    // The longest has more numbers than any kernel takes as arguments.
    for (const std::size_t degree : {0, 3, 1100}) {
        const auto coefficients = random_items<unsigned>(degree, 2);
        BOOST_TEST(agrees(queues, host, [&](auto x) {
            decltype(x) sum{};
            for (const unsigned each : coefficients)
                sum = sum * x + each;
            return ++sum;
        }));
    }
}

BOOST_AUTO_TEST_CASE(random_lambdas_agree_with_the_host) {
    for (const unsigned seed : {1, 2, 3, 4})
        BOOST_TEST(agrees(make_queues(), random_items<unsigned>(traced_size), random_lambda{seed}), seed);
}

BOOST_AUTO_TEST_CASE(a_new_value_compiles_nothing) {
    const queue_list queues{make_cold_queue()};
    const auto host = random_items<unsigned>(traced_size);
    for (unsigned k = 1; k < 5; ++k)
        BOOST_TEST(agrees(queues, host, [k](auto x) { return x % k + 2 * (k - 1); }));
    BOOST_TEST(programs_built(queues) == 1);

    // The first divisor passes for a literal.
    for (const unsigned divisor : {7, 7, 9, 11, 7}) {
        common_divisor = divisor;
        BOOST_TEST(agrees(queues, host, [](auto x) { return x / common_divisor; }));
    }
    BOOST_TEST(programs_built(queues) == 3);
}

BOOST_AUTO_TEST_CASE(members_are_read_and_changed_and_the_other_bytes_stay) {
    const auto host = tabulate(traced_size, [](std::size_t i) {
        const auto n = static_cast<int>(i);
        return mote{{static_cast<unsigned>(i), 5}, {{1, n, 3}, {4, 5, -n}}, 9 * n, i % 2 == 0};
    });
    const affine first = first_map;
    BOOST_TEST(agrees(make_queues(2), host, [first](auto item) {
        const auto before = item;
        item.map = decltype(item.map){item.map.offset * first.scale, item.map.scale};
        std::swap(item.grid[0][1], item.grid[1][2]);
        auto again = item;
        again.grid[0][1] = before.grid[0][1] + item.grid[0][1] * 2;
        again.grid[1][2] = before.grid[1][2];
        again.components = before.grid[0][1] % 3;
        return again;
    }));

    const vex::vector<affine> maps(make_queues(), {{3, 4}, {5, 6}});
    const auto after_first =
        vex::make_function([first](auto map) { return compose().device(first, map).offset; });
    BOOST_TEST(holds(vex::vector<unsigned>(after_first(maps)), {25, 41}));
}

BOOST_AUTO_TEST_CASE(complex_numbers_and_vector_types) {
    using complex = std::complex<float>;
    BOOST_TEST(agrees(make_queues(), std::vector<complex>{{1, 2}, {-3, 0.5}}, [c = complex(0, 1)](auto z) {
        z = z * z + c;
        return conj(z) * z.imag() - real(z);
    }));

    const vex::vector<int> x(make_queues(), {1, 2});
    const auto of_lanes = vex::make_function([](auto a) {
        vex::symbolic<cl_int4> lanes{0, a - a, 0, 0};
        lanes.x = a;
        lanes.s[3] = 5;
        const auto doubled = lanes * 2 + 1;
        return doubled.s[0] * 100 + doubled.w + doubled.y;
    });
    BOOST_TEST(holds(vex::vector<int>(of_lanes(x)), {312, 512}));
}

template <class Table>
concept gives_lanes_to_store = requires(Table& table, vex::symbolic<int> i) { table[i].x = 9; } ||
                               requires(Table& table, vex::symbolic<int> i) { table[i].x += 9; } ||
                               requires(Table& table, vex::symbolic<int> i) { table[i].s[1] = 9; };

BOOST_AUTO_TEST_CASE(the_lanes_of_a_captured_item_change_only_in_a_copy) {
    const queue_list queues = make_queues();
    vex::vector<cl_int2> table(queues, std::vector<cl_int2>{{{1, 2}}, {{3, 4}}});
    static_assert(!gives_lanes_to_store<decltype(table)> && !gives_lanes_to_store<vex::vector<cl_int4>> &&
                  !gives_lanes_to_store<vex::vector<cl_int8>> &&
                  !gives_lanes_to_store<decltype(vex::replicate(table))>);

    const auto of_copies = vex::make_function([&](auto i) {
        auto item = table[i];
        auto copy = item;
        item.x = 9;
        copy.s[1] += 5;
        return item.s[0] * 1000 + item.y * 100 + copy.x * 10 + copy.y;
    });
    BOOST_TEST(holds(vex::vector<int>(of_copies(vex::vector<int>(queues, {0, 1}))), {9217, 9439}));
}

BOOST_AUTO_TEST_CASE(a_captured_vector_is_read_as_it_was_before_the_call) {
    const auto host = random_items<int>(traced_size);
    for (const std::size_t devices : {1, 3}) {
        vex::vector<int> x(make_queues(devices), host);
        const auto mirrored = vex::make_function([&x](auto i) { return x[x.size() - 1 - i]; });
        x = mirrored(vex::element_index());
        BOOST_TEST(holds(x, std::vector(host.rbegin(), host.rend())));
    }
}

BOOST_AUTO_TEST_CASE(an_index_is_checked_only_where_it_is_needed) {
    const queue_list queues = make_queues();
    const vex::vector<int> table(queues, {10, 20, 30});
    const vex::vector<int> index(queues, {2, 3, 0, -1});
    const auto square = [](auto value) { return value * value; };
    const auto guarded = vex::make_function([&](auto i) {
        const auto is_within = i >= 0 && i < 3;
        return if_else(is_within, square(table[i]), 0) + (!is_within || square(table[i]) > 100);
    });
    BOOST_TEST(holds(vex::vector<int>(guarded(index)), {901, 1, 100, 1}));

    const auto bare = vex::make_function([&](auto i) { return table[i]; });
    BOOST_TEST(throws([&] { download(vex::vector<int>(bare(abs(index) + 4 * (index == 3)))); }, {"7", "3"}));
    const auto vouched = vex::make_function([&](auto i) { return table[vex::unchecked(i & 1)]; });
    BOOST_TEST(holds(vex::vector<int>(vouched(index)), {10, 20, 10, 20}));
}

BOOST_AUTO_TEST_CASE(a_guard_holds_for_every_use_and_at_any_depth) {
    const queue_list queues = make_queues();
    const std::vector<int> host{10, -20, 30};
    const vex::vector<int> table(queues, host);
    const vex::vector<int> index(queues, {0, 1, 2, 3, 5000});
    const auto used_thrice = vex::make_function([&](auto i) {
        const auto item = table[i];
        return if_else(i < 3 && item > 0, item, -1) + if_else(i < 2, 100 * item, 0);
    });
    BOOST_TEST(holds(vex::vector<int>(used_thrice(index)), {1010, -2001, 30, -1, -1}));

    const auto last_within = [&](int rounds) {
        return vex::make_function([&table, rounds](auto first) {
            vex::symbolic<int> last = -1;
            for (int k = 0; k < rounds; ++k) {
                const auto item = table[first + k];
                last = if_else(first + k < 3, item * item, last);
            }
            return last;
        });
    };
    BOOST_TEST(holds(vex::vector<int>(last_within(40)(index)), {900, 900, 900, -1, -1}));
    BOOST_TEST(throws([&] { last_within(300)(index); }, {"nest more than 200"}));
}

BOOST_AUTO_TEST_CASE(calls_that_may_write_happen_once_and_in_order) {
    VEX_FUNCTION(int, append, (int*, digits)(int, digit), return * digits = *digits * 10 + digit;);
    const queue_list queues = make_queues();
    vex::vector<int> digits(queues, 1, 0);
    const vex::vector<int> one(queues, 1, 1);
    const auto appended = [&](auto digit) { return append(vex::raw_pointer(digits), digit); };
    const auto thrice = vex::make_function([&](auto digit) {
        const auto first = appended(digit);
        const auto second = appended(digit + 1);
        appended(digit + 2);
        return 1000 * second + first;
    });
    BOOST_TEST(holds(vex::vector<int>(thrice(one)), {12001}));
    BOOST_TEST(holds(digits, {123}));

    const auto in_doubt =
        vex::make_function([&](auto digit) { return if_else(digit > 1, appended(digit), 0); });
    BOOST_TEST(throws([&] { in_doubt(one); }, {"only one side"}));
}

BOOST_AUTO_TEST_CASE(it_nests_in_expressions_and_stores_through_addresses) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, {1, 2, 3});
    const vex::vector<int> order(queues, {2, 0, 1});
    const auto times = [](int k) { return vex::make_function([k](auto a) { return k * a; }); };
    const auto twice_plus = vex::make_function([&](auto a, auto b) { return times(2)(a) + b; });
    const auto kept = times(10)(vex::permutation(order)(times(3)(x) + 1)) + twice_plus(x, 5);
    BOOST_TEST(holds(vex::vector<int>(kept), {107, 49, 81}));

    const auto exchange =
        vex::make_function([](auto* item, auto value) { return std::exchange(*item, value); });
    BOOST_TEST(holds(vex::vector<int>(exchange(&x, order)), {1, 2, 3}));
    BOOST_TEST(holds(x, {2, 0, 1}));
    vex::eval(vex::make_function([](auto* item) { *item += 5; })(&x));
    BOOST_TEST(holds(x, {7, 5, 6}));
}

BOOST_AUTO_TEST_CASE(misuse_is_an_error) {
    const vex::vector<int> x(make_queues(), {1, 2});
    BOOST_TEST(throws([&] { vex::make_function([&](auto a) { return a + x * 2; })(x); }, {"whole vector"}));

    std::optional<vex::symbolic<int>> escaped;
    vex::make_function([&](auto a) { return escaped.emplace(a); })(x);
    BOOST_TEST(
        throws([&] { vex::make_function([&](auto a) { return a + *escaped; })(x); }, {"outside the call"}));
}

BOOST_AUTO_TEST_SUITE_END()
