#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/vexil.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <sstream>
#include <tuple>

using namespace test;

namespace {

using triple = std::array<int, 3>;
using triples = vex::multivector<int, 3>;

template <class T, std::size_t N>
std::vector<T> items_of(const vex::multivector<T, N>& items) {
    std::vector<T> host(N * items.size());
    vex::copy(items, host);
    return host;
}

/// `item(c, i)` for each item of each component, in the order of host data.
template <class Item>
auto tabulate_components(std::size_t components, std::size_t size, Item item) {
    return tabulate(components * size, [&](std::size_t at) { return item(at / size, at % size); });
}

template <class Target, class Value>
concept takes = requires(Target& target, const Value& value) { target = value; };

static_assert(std::is_nothrow_move_constructible_v<triples> && std::is_nothrow_move_assignable_v<triples>);
static_assert(std::random_access_iterator<triples::const_iterator>);
static_assert(takes<triples, vex::multivector<float, 3>> && takes<triples, std::tuple<int, float, char>>);
static_assert(!takes<triples, vex::multivector<int, 2>> && !takes<triples, std::array<int, 4>>);
static_assert(!takes<triples, char[3]> && !takes<const triples, int>);
static_assert(!vex::expression_or_scalar<std::tuple<vex::vector<int>&, int>>);

} // namespace

BOOST_AUTO_TEST_SUITE(multivector)

BOOST_AUTO_TEST_CASE(each_kind_of_operand_reaches_its_component_at_every_size) {
    VEX_FUNCTION(int, squared, (int, a), return a * a;);
    const int scales[] = {2, 3, 5};
    const triple shifts{7, 11, 13};
    for_each_layout([&](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            const std::vector<int> host = random_between(-99, 99, 3 * size);
            const triples x(queues, host);
            triples y;
            y = scales * x + shifts - std::make_tuple(1, 'a', 3) * squared(x) + abs(x(1)) * 2 +
                vex::cast<int>(vex::element_index());
            BOOST_TEST(holds(items_of(y), tabulate_components(3, size, [&](std::size_t c, std::size_t i) {
                                 const int item = host[c * size + i];
                                 return scales[c] * item + shifts[c] - triple{1, 'a', 3}[c] * item * item +
                                        std::abs(host[size + i]) * 2 + static_cast<int>(i);
                             })));
        });
    });
}

BOOST_AUTO_TEST_CASE(one_kernel_reads_every_component_before_it_stores_any) {
    const queue_list queues = make_queues();
    triples x(queues, {1, 2, 3, 4, 5, 6});
    x = std::tie(x(1), x(2), x(0));
    BOOST_TEST(holds(items_of(x), {3, 4, 5, 6, 1, 2}));
    BOOST_TEST(vex::backend::get_statistics(queues).launches == 1U);

    vex::vector<int> last;
    vex::tie(x(1), x(0), last) = x;
    BOOST_TEST(holds(items_of(x), {5, 6, 3, 4, 1, 2}));
    BOOST_TEST(holds(last, {1, 2}));

    x -= x(0);
    BOOST_TEST(holds(items_of(x), {0, 0, -2, -2, -4, -4}));
    vex::tie(x(0), x(1), x(2)) -= std::tie(last, x(0), x(1));
    BOOST_TEST(holds(items_of(x), {-1, -2, -2, -2, -2, -2}));
}

BOOST_AUTO_TEST_CASE(components_beyond_one_kernels_arguments_still_see_the_old_values) {
    constexpr std::size_t count = 63;
    const std::vector<int> host = random_between(-99, 99, count * 40);
    vex::multivector<int, count> x(make_queues(), host);
    x += x(0);
    BOOST_TEST(holds(items_of(x), tabulate_components(count, 40, [&](std::size_t c, std::size_t i) {
                         return host[c * 40 + i] + host[i];
                     })));

    const std::vector<int> before = items_of(x);
    x(count - 1).resize(x.queue_list(), 41);
    BOOST_TEST(throws([&] { x += x(0); }, {"40", "41"}));
    BOOST_TEST(holds(x(0), {before.begin(), before.begin() + 40}));
}

BOOST_AUTO_TEST_CASE(each_component_has_its_own_temporaries) {
    const queue_list queues = make_queues();
    triples x(queues, {1, 2, 3});
    const auto scaled = vex::make_temp<1>(triple{1, 10, 100} * x);
    vex::enqueue(queues, x) = scaled * scaled + std::integral_constant<int, 5>();
    BOOST_TEST(holds(items_of(x), {6, 405, 90'005}));
}

BOOST_AUTO_TEST_CASE(there_may_be_one_component) {
    const queue_list queues = make_queues();
    vex::multivector<int, 1> x(queues, 2);
    x = std::make_tuple(4);
    BOOST_TEST(holds(items_of(x), {4, 4}));
    BOOST_TEST((vex::Reductor<int>(queues)(x) == std::array{8}));
}

BOOST_AUTO_TEST_CASE(a_reductor_gives_one_result_per_component) {
    const queue_list queues = make_queues();
    const vex::Reductor<int> sum(queues);
    BOOST_TEST((sum(triples(queues, {1, 2, 3, 4, 5, 6})) == triple{3, 7, 11}));
    BOOST_TEST((sum(triples(queues, 0), 9) == triple{9, 9, 9}));
}

BOOST_AUTO_TEST_CASE(items_are_arrays_on_the_host) {
    for_each_layout([](const queue_list& queues) {
        triples x(queues, 40);
        x.clear();
        x[39] = triple{1, 2, 3};
        *x.begin() = x[39];
        std::iter_swap(x.begin() + 1, x.end() - 1);
        const std::vector<triple> items(std::as_const(x).begin(), std::as_const(x).end());
        BOOST_TEST(std::ranges::count(items, triple{}) == 38);
        BOOST_TEST((items[0] == triple{1, 2, 3} && items[1] == items[0]));
        BOOST_TEST(vex::get<2>(x)[1] == 3);
    });
}

BOOST_AUTO_TEST_CASE(copies_are_deep_and_moves_are_not) {
    const queue_list queues = make_queues();
    triples x(queues, {1, 2, 3});
    triples copied = x;
    vex::copy(std::vector<double>{4, 5, 6}, x);
    BOOST_TEST(holds(items_of(copied), {1, 2, 3}));

    copied = x;
    const triples moved = std::move(x);
    BOOST_TEST(holds(items_of(copied), {4, 5, 6}));
    BOOST_TEST(holds(items_of(moved), {4, 5, 6}));
    BOOST_TEST(static_cast<const triples*>(&moved) == std::addressof(moved));

    copied.resize(queues, 7);
    BOOST_TEST((copied.size() == 7 && copied(2).size() == 7));
}

BOOST_AUTO_TEST_CASE(it_prints_an_item_to_a_row) {
    std::ostringstream text;
    text << vex::multivector<int, 2>(make_queues(), {1, 2, 3, 4});
    BOOST_TEST(text.str() == "{\n     0: (      1      3)\n     1: (      2      4)\n}\n");
}

BOOST_AUTO_TEST_CASE(bad_sizes_throw) {
    const queue_list queues = make_queues();
    triples x(queues, 4);
    std::vector<int> host(11);
    BOOST_TEST(throws([&] { triples{queues, host}; }, {"11", "3"}));
    BOOST_TEST(throws([&] { vex::copy(x, host); }, {"12", "11"}));
    BOOST_TEST(throws([&] { vex::copy(host, x); }, {"12", "11"}));
    BOOST_TEST(throws([&] { x = triples(queues, 5) + 1; }, {"4", "5"}));
    BOOST_TEST(throws([&] { x(3); }, {"component 3"}));
    BOOST_TEST(throws([&] { x[4] = triple{}; }, {"index 4"}));

    x(1).resize(queues, 9);
    BOOST_TEST(throws([&] { items_of(x); }, {"9 in component 1"}));
}

BOOST_AUTO_TEST_SUITE_END()

// Each line compiles a kernel, so the suite runs only when it is named.
BOOST_AUTO_TEST_SUITE(wide_multivector, *boost::unit_test::precondition(is_long_run))

BOOST_AUTO_TEST_CASE(every_assignment_operator_acts_on_each_component) {
    const auto steps = [](auto& x, const auto& by) {
        x = by, x <<= by, x += 100, x *= by, x -= by, x /= 2, x ^= by, x |= 64, x %= 1000, x >>= 1,
        x &= 0x1fe;
    };
    const triple operands{3, 4, 5};
    triples x(make_queues(3), 100);
    steps(x, operands);
    BOOST_TEST(holds(items_of(x), tabulate_components(3, 100, [&](std::size_t c, std::size_t) {
                         int item = 0;
                         steps(item, operands[c]);
                         return item;
                     })));
}

BOOST_AUTO_TEST_CASE(tags_temporaries_and_stencils_survive_a_split) {
    constexpr std::size_t count = 40;
    const queue_list queues = make_queues(2);
    const std::vector<int> host = random_between(-9, 9, count * 50);
    vex::multivector<int, count> x(queues, host);
    const auto first = vex::tag<1>(x(0));
    const auto sum = vex::make_temp<1>(x + first);
    x = sum * sum + first + x * vex::stencil<int>(queues, {1, 0}, 1);
    BOOST_TEST(holds(items_of(x), tabulate_components(count, 50, [&](std::size_t c, std::size_t i) {
                         const int both = host[c * 50 + i] + host[i];
                         return both * both + host[i] + host[c * 50 + (i == 0 ? 0 : i - 1)];
                     })));
}

BOOST_AUTO_TEST_CASE(an_address_is_that_of_each_components_item) {
    VEX_FUNCTION(int, exchange, (int*, place)(int, value), const int old = *place; *place = value;
                 return old;);
    triples x(make_queues(), {1, 2, 3});
    const triples old = exchange(&x, triple{4, 5, 6});
    BOOST_TEST(holds(items_of(old), {1, 2, 3}));
    BOOST_TEST(holds(items_of(x), {4, 5, 6}));
}

BOOST_AUTO_TEST_SUITE_END()
