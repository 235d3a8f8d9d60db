#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/vexil.hpp>

#include <cmath>
#include <limits>
#include <tuple>

using namespace test;

namespace {

/// Evaluates the tuple that `formulas` makes of two vectors in one kernel, and again on the host.
template <class T, class Formulas>
void check_against_the_host(const std::vector<T>& left, const std::vector<T>& right, Formulas formulas) {
    const queue_list queues = make_queues();
    const vex::vector<T> x(queues, left);
    const vex::vector<T> y(queues, right);

    constexpr std::size_t count = std::tuple_size_v<decltype(formulas(x, y))>;
    std::array<vex::vector<int>, count> results;
    std::apply([&](auto&... targets) { vex::tie(targets...) = formulas(x, y); }, results);

    const auto expected = tabulate(left.size(), [&](std::size_t i) {
        return std::apply([](auto... values) { return std::array<int, count>{values...}; },
                          formulas(left[i], right[i]));
    });
    for (std::size_t k = 0; k < count; ++k) {
        BOOST_TEST_INFO("formula " << k);
        BOOST_TEST(holds(results[k], tabulate(left.size(), [&](std::size_t i) { return expected[i][k]; })));
    }
}

std::vector<int> iota(std::size_t size) {
    return tabulate(size, [](std::size_t i) { return static_cast<int>(i); });
}

} // namespace

BOOST_AUTO_TEST_SUITE(expression)

BOOST_AUTO_TEST_CASE(an_assignment_reaches_every_item_at_every_size) {
    for_each_layout(all_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            const auto bytes = random_items<std::uint8_t>(size, 1);
            const auto words = random_items<std::uint32_t>(size, 2);
            vex::vector<std::uint64_t> y(queues, size);
            y = vex::vector<std::uint8_t>(queues, bytes) + 2 * vex::vector<std::uint32_t>(queues, words) +
                vex::element_index(5);
            BOOST_TEST(
                holds(y, tabulate(size, [&](std::uint64_t i) { return (bytes[i] + 2 * words[i]) + i + 5; })));
        });
    });
}

BOOST_AUTO_TEST_CASE(an_assignment_is_one_launch_with_no_temporary) {
    const queue_list queues = make_queues();
    const vex::vector<float> x(queues, {1, 2, 3});
    vex::vector<float> y(queues, {4, 5, 6});
    const vex::backend::statistics before = vex::backend::get_statistics(queues);
    y = x + 2 * y * (y - x);
    const vex::backend::statistics after = vex::backend::get_statistics(queues);

    BOOST_TEST(after.launches - before.launches == 1U);
    BOOST_TEST(after.allocations == before.allocations);
    BOOST_TEST(holds(y, {25, 32, 39}));
}

BOOST_AUTO_TEST_CASE(an_empty_assignment_launches_nothing) {
    for_each_layout([](const queue_list& queues) {
        vex::vector<int> empty(queues, 0);
        empty = empty + 1;
        BOOST_TEST(vex::backend::get_statistics(queues).launches == 0U);
    });
}

BOOST_AUTO_TEST_CASE(arithmetic_follows_the_rules_of_c) {
    check_against_the_host(random_between(-999, 999, 1000), random_between(1, 9, 1000, 2),
                           [](const auto& x, const auto& y) {
                               return std::make_tuple(x + y, x - (y - x), 2 * x / 3, x / y, x % y, -(-x), +x,
                                                      ~x, x & y, x | y, x ^ y, y << y, x >> y);
                           });
}

BOOST_AUTO_TEST_CASE(comparisons_and_logic_give_zero_or_one) {
    check_against_the_host(
        random_between(-2, 2, 1000), random_between(-2, 2, 1000, 2), [](const auto& x, const auto& y) {
            return std::make_tuple(x<y, x <= y, x> y, x >= y, x == y, x != y, x && y, x || y, !x);
        });
}

BOOST_AUTO_TEST_CASE(narrow_integers_are_promoted_to_int) {
    check_against_the_host(
        random_items<std::uint8_t>(1000), random_items<std::uint8_t>(1000, 2),
        [](const auto& x, const auto& y) { return std::make_tuple(x + y, x - y, x * y, ~x, x << 9); });
}

BOOST_AUTO_TEST_CASE(compound_assignments_update_their_target) {
    const auto update = [](auto& target) {
        target += 100;
        target -= 3;
        target *= 9;
        target /= 2;
        target <<= 3;
        target %= 1000;
        target ^= 0x55;
        target |= 0x102;
        target &= ~4;
        target >>= 1;
    };
    std::vector<int> host = iota(100);
    vex::vector<int> x(make_queues(), host);
    update(x);
    std::ranges::for_each(host, update);
    BOOST_TEST(holds(x, host));
}

BOOST_AUTO_TEST_CASE(increments_take_effect_once) {
    for_each_layout([](const queue_list& queues) {
        vex::vector<int> up(queues, std::vector<int>(1000, 5));
        vex::vector<int> down(queues, std::vector<int>(1000, 5));
        const vex::vector<int> result = 10 * up++ + --down;
        BOOST_TEST(holds(result, std::vector<int>(1000, 54)));
        BOOST_TEST(holds(up, std::vector<int>(1000, 6)));
        BOOST_TEST(holds(down, std::vector<int>(1000, 4)));
    });
}

BOOST_AUTO_TEST_CASE(a_cast_converts_before_the_division) {
    const vex::vector<int> ints(make_queues(), {1, -3, 256});
    vex::vector<double> halves;
    vex::vector<int> bytes;
    vex::vector<int> truths;
    vex::tie(halves, bytes, truths) =
        std::tie(vex::cast<double>(ints) / 2, vex::cast<std::uint8_t>(ints), vex::cast<bool>(ints * 0.5));
    BOOST_TEST(holds(halves, {0.5, -1.5, 128}));
    BOOST_TEST(holds(bytes, {1, 253, 0}));
    BOOST_TEST(holds(truths, {1, 1, 1}));
}

BOOST_AUTO_TEST_CASE(if_else_has_the_common_type_of_its_branches) {
    const vex::vector<float> x(make_queues(), {0, 0.25F, -2});
    const vex::vector<float> chosen = if_else(x, 1, x + 0.5F);
    BOOST_TEST(holds(chosen, {0.5F, 1, 1}));
}

BOOST_AUTO_TEST_CASE(if_else_can_choose_the_target) {
    const queue_list queues = make_queues();
    const vex::vector<int> condition(queues, {1, 0, 1});
    vex::vector<int> y(queues, {1, 2, 3});
    vex::vector<int> z(queues, {4, 5, 6});
    vex::tie(*if_else(condition, &y, &z)) = 42;
    BOOST_TEST(holds(y, {42, 2, 42}));
    BOOST_TEST(holds(z, {4, 42, 6}));
}

BOOST_AUTO_TEST_CASE(constants_keep_every_bit) {
    using limits = std::numeric_limits<std::int64_t>;
    VEX_CONSTANT(lowest, limits::lowest());
    VEX_CONSTANT(tenth, 0.1F);
    VEX_CONSTANT(minus_two, -2);
    VEX_CONSTANT(infinity, std::numeric_limits<double>::infinity());

    const vex::vector<int> one(make_queues(), {1, 1});
    vex::vector<std::int64_t> integers;
    std::array<vex::vector<double>, 4> reals;
    vex::tie(integers, reals[0], reals[1], reals[2], reals[3]) =
        std::tie(one + lowest(), tenth(), -minus_two(), -infinity(), vex::constants::pi());

    BOOST_TEST(holds(integers, {limits::lowest() + 1, limits::lowest() + 1}));
    BOOST_TEST(holds(reals[0], {0.1F, 0.1F}));
    BOOST_TEST(holds(reals[1], {2, 2}));
    BOOST_TEST(holds(reals[2], {-HUGE_VAL, -HUGE_VAL}));
    BOOST_TEST(holds(reals[3], {std::numbers::pi, std::numbers::pi}));
}

BOOST_AUTO_TEST_CASE(a_stored_expression_holds_scalars_by_value_and_vectors_by_reference) {
    vex::vector<int> x(make_queues(), {1, 2, 3});
    int factor = 2;
    const auto scaled = factor * x;
    factor = 100;
    x[0] = factor;
    BOOST_TEST(holds(vex::vector<int>(scaled + scaled), {400, 8, 12}));
}

BOOST_AUTO_TEST_CASE(tied_values_are_all_read_before_any_is_stored) {
    for_each_layout(tuned_shapes(), [](const queue_list& queues) {
        const std::vector<int> first = random_items<int>(10'001, 1);
        const std::vector<int> second = random_items<int>(10'001, 2);
        vex::vector<int> u(queues, first);
        vex::vector<int> w(queues, second);
        vex::tie(u, w) = std::tie(w, u);
        BOOST_TEST(holds(u, second));
        BOOST_TEST(holds(w, first));
    });
}

BOOST_AUTO_TEST_CASE(tied_targets_take_compound_assignments_and_lone_scalars) {
    const queue_list queues = make_queues();
    vex::vector<int> u(queues, {1, 2});
    vex::vector<float> w(queues, {10, 20});
    vex::tie(u, w) += std::tie(w, u);
    vex::tie(u, w) *= 2;
    BOOST_TEST(holds(u, {22, 44}));
    BOOST_TEST(holds(w, {22, 44}));
}

BOOST_AUTO_TEST_CASE(a_permutation_gathers_an_expression_and_has_the_size_of_its_index) {
    const queue_list queues = make_queues();
    const vex::vector<int> x(queues, {10, 20, 30, 40, 50});
    const vex::vector<std::uint8_t> index(queues, {4, 0, 4});
    const vex::vector<int> gathered = vex::permutation(index)(x + vex::element_index());
    BOOST_TEST(holds(gathered, {54, 10, 54}));
}

BOOST_AUTO_TEST_CASE(a_vector_can_be_permuted_onto_itself) {
    for (const std::size_t size : {8, 300'001}) {
        std::vector<int> host = iota(size);
        vex::vector<int> x(make_queues(), host);
        const auto reversed = vex::permutation(size - 1 - vex::element_index(0, size));

        x = reversed(x);
        BOOST_TEST(holds(x, {host.rbegin(), host.rend()}));
        reversed(x) = x;
        BOOST_TEST(holds(x, host));
    }
}

BOOST_AUTO_TEST_CASE(aliasing_is_seen_through_a_shared_buffer) {
    const std::vector<int> host = iota(300'001);
    vex::vector<int> x(make_queues(), host);
    const vex::vector<int> view = x.reinterpret<int>();
    x = vex::permutation(host.size() - 1 - vex::element_index())(view);
    BOOST_TEST(holds(x, {host.rbegin(), host.rend()}));
}

BOOST_AUTO_TEST_CASE(a_raw_pointer_reaches_any_item) {
    const queue_list queues = make_queues();
    const vex::vector<int> table(queues, {1, 2, 4, 8, 16});
    const auto first = vex::raw_pointer(table);
    const auto i = vex::element_index();
    vex::vector<int> sums(queues, 3);
    sums = first[i] + *(first + i + 2);
    BOOST_TEST(holds(sums, {5, 10, 20}));
}

BOOST_AUTO_TEST_CASE(what_needs_one_device_says_so_on_several) {
    const queue_list queues = make_queues(2);
    const vex::vector<int> x(queues, 100);
    vex::vector<int> y(queues, 100);
    const auto i = vex::element_index();
    BOOST_TEST(throws([&] { y = vex::permutation(i)(x); }, {"permutation", "one device"}));
    BOOST_TEST(throws([&] { y = vex::raw_pointer(x)[i]; }, {"raw_pointer", "one device"}));
}

BOOST_AUTO_TEST_CASE(unequal_sizes_throw_and_leave_the_target_alone) {
    for_each_layout([](const queue_list& queues) {
        vex::vector<int> x(queues, iota(8));
        const vex::vector<int> y(queues, 4);
        vex::vector<int> empty(queues, 0);
        BOOST_TEST(throws([&] { x = y + 1; }, {"8", "4"}));
        BOOST_TEST(throws([&] { x = x + y; }, {"8", "4"}));
        BOOST_TEST(throws([&] { x = y; }, {"8", "4"}));
        BOOST_TEST(throws([&] { empty = y + 1; }, {"0", "4"}));
        BOOST_TEST(holds(x, iota(8)));
    });
}

BOOST_AUTO_TEST_CASE(vectors_on_other_devices_are_refused) {
    vex::vector<int> x(make_queues(), 100);
    BOOST_TEST(throws([&] { x = vex::vector<int>(make_queues(2), 100) + 1; }));
    BOOST_TEST(throws([&] { x = vex::vector<int>({make_cold_queue()}, 100) + 1; }));
}

BOOST_AUTO_TEST_CASE(a_target_without_queues_needs_a_source_that_has_some) {
    vex::vector<int> target;
    BOOST_TEST(throws([&] { target = 1; }));

    const vex::vector<int> source(make_queues(3), iota(100));
    target = source + 1;
    BOOST_CHECK(target.queue_list() == source.queue_list());
    BOOST_TEST(holds(target.partition(), source.partition()));
}

BOOST_AUTO_TEST_CASE(the_vectors_under_a_permutation_must_have_one_size) {
    const queue_list queues = make_queues();
    const vex::vector<int> index(queues, {7, 0});
    const vex::vector<int> eight(queues, 8);
    const vex::vector<int> four(queues, 4);
    vex::vector<int> result(queues, {1, 2});
    BOOST_TEST(throws([&] { result = vex::permutation(index)(eight + four); }, {"8", "4"}));
    BOOST_TEST(holds(result, {1, 2}));
}

BOOST_AUTO_TEST_CASE(a_choice_between_bytes_is_a_byte) {
    const queue_list queues = make_queues();
    const vex::vector<std::uint8_t> a(queues, {1, 64});
    const vex::vector<std::uint8_t> b(queues, {16, 2});
    const vex::vector<int> zeros = clz(if_else(a < b, a, b)) + 10 * clz(max(a, b));
    BOOST_TEST(holds(zeros, {37, 16}));
}

BOOST_AUTO_TEST_CASE(enumerators_are_scalars) {
    enum class colour : std::uint8_t { red, green };
    const vex::vector<colour> colours(make_queues(), {colour::green, colour::red});
    BOOST_TEST(holds(vex::vector<int>(colours == colour::red), {0, 1}));
}

BOOST_AUTO_TEST_SUITE_END()
