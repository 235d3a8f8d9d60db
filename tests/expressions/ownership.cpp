// Who keeps a vector's items alive, and what moves, swaps and constructors do to them.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "terms/formula.hpp"

#include <vexil/element_index.hpp>
#include <vexil/graph.hpp>
#include <vexil/mapreduce/text.hpp>
#include <vexil/multivector.hpp>
#include <vexil/spmat.hpp>
#include <vexil/views/permutation.hpp>
#include <vexil/views/stencil.hpp>
#include <vexil/views/subrange.hpp>

#include <utility>

using namespace test;

BOOST_AUTO_TEST_SUITE(ownership)

BOOST_AUTO_TEST_CASE(a_vector_is_filled_with_a_value) {
    for_each_layout([](const queue_list& queues) {
        for (const std::size_t size : {0, 1, 5, 100'003}) {
            const std::vector zeros(size, 0.0);
            const auto litter_pool = [&] { const vex::vector<double> freed(queues, size, 7.5); };
            litter_pool();
            BOOST_TEST(holds(vex::vector<double>(queues, size, 0), zeros));
            BOOST_TEST(holds(vex::vector<double>(queues, size, 2), std::vector(size, 2.0)));
            litter_pool();
            BOOST_TEST(holds(vex::vector<double>(queues, size, {}), zeros));
            litter_pool();
            const vex::vector<cl_float2> pairs(queues, size, 0); // NOLINT(modernize-use-nullptr)
            BOOST_TEST(holds(pairs.reinterpret<double>(), zeros));
            const padded item{1, 2, 3};
            BOOST_TEST(holds(vex::vector<padded>(queues, size, item), std::vector(size, item)));
            BOOST_TEST(holds(vex::multivector<int, 2>(queues, size, -1)(1), std::vector(size, -1)));
        }
        vex::vector<int> x(queues, {4});
        BOOST_TEST(holds(x, {4}));
        x.resize(queues, {6});
        BOOST_TEST(holds(x, {6}));
        x.resize(queues, 3, 0);
        BOOST_TEST(holds(x, {0, 0, 0}));
    });
}

BOOST_AUTO_TEST_CASE(an_expression_keeps_its_temporaries_alive) {
    const queue_list queues = make_queues();
    const auto make_vector = [&] { return vex::vector<int>(queues, {10, 20, 30}); };
    const auto make_pair = [&] { return vex::multivector<int, 2>(queues, {1, 2, 3, 4, 5, 6}); };
    const auto of_a_local = [&] {
        const vex::vector<int> local = make_vector();
        return local * 2;
    };
    const vex::vector<int> x(queues, {1, 2, 3});
    const auto sum = x + make_vector() + of_a_local() + vex::raw_pointer(make_vector())[0] +
                     make_vector() * vex::stencil<int>(queues, {1}, 0) + make_pair()(1);
    const auto pairs = make_pair() + x;

    // These would be given any memory that had been freed.
    const std::vector<vex::vector<int>> others(10, vex::vector<int>(queues, 3, -1000));
    BOOST_TEST(holds(vex::vector<int>(sum), {55, 97, 139}));
    BOOST_TEST(holds(vex::multivector<int, 2>(pairs)(1), {5, 7, 9}));
}

BOOST_AUTO_TEST_CASE(an_expression_follows_its_vectors_through_swaps) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, {1, 2});
    vex::vector<int> y(queues, {3, 4, 5});
    const auto twice = x * 2;
    std::swap(x, y);
    BOOST_TEST(holds(vex::vector<int>(twice), {6, 8, 10}));
    x = vex::vector<int>(queues, {7});
    BOOST_TEST(holds(vex::vector<int>(twice), {14}));
}

BOOST_AUTO_TEST_CASE(moves_and_swaps_never_rebind_a_sub_range) {
    for_each_layout([](const queue_list& queues) {
        vex::vector<int> parent(queues, {0, 1, 2, 3, 4, 5});
        auto front = vex::subrange(parent, 1, 4);
        vex::vector<int>& part = front;

        part = vex::vector<int>(queues, {7, 8, 9});
        BOOST_TEST(holds(parent, {0, 7, 8, 9, 4, 5}));
        BOOST_TEST(throws([&] { part = vex::vector<int>(queues, {1, 2}); }, {"3 items", "2"}));

        vex::vector<int> other(queues, {-1, -2, -3});
        swap(part, other);
        BOOST_TEST(holds(parent, {0, -1, -2, -3, 4, 5}));
        BOOST_TEST(holds(other, {7, 8, 9}));
        std::swap(other, part);
        BOOST_TEST(holds(parent, {0, 7, 8, 9, 4, 5}));

        // NOLINTBEGIN(bugprone-use-after-move): it stays what it was
        vex::vector<int> taken(std::move(part));
        other = std::move(part);
        taken.clear();
        other.clear();
        BOOST_TEST(holds(part, {7, 8, 9}));
        // NOLINTEND(bugprone-use-after-move)

        auto back = vex::subrange(parent, 2, 5);
        static_cast<vex::vector<int>&>(back) = std::move(part);
        BOOST_TEST(holds(parent, {0, 7, 7, 8, 9, 5}));
        parent.reinterpret<unsigned>() = vex::vector<unsigned>(queues, 6, 1);
        BOOST_TEST(holds(parent, std::vector(6, 1)));
    });
}

BOOST_AUTO_TEST_CASE(moves_and_swaps_never_rebind_a_component) {
    const queue_list queues = make_queues();
    vex::multivector<int, 2> first(queues, {1, 2, 3, 4});
    vex::multivector<int, 2> pair = std::move(first);
    const auto window = vex::subrange(pair(0), 0, 2);

    pair(0) = vex::vector<int>(queues, {5, 6});
    BOOST_TEST(holds(window, {5, 6}));
    BOOST_TEST(throws([&] { pair(0) = vex::vector<int>(queues, {1, 2, 3}); }, {"2 items", "3"}));
    swap(pair(0), pair(1));
    BOOST_TEST(holds(window, {3, 4}));

    vex::vector<int> taken = std::move(pair(1));
    taken.clear();
    BOOST_TEST(holds(pair(1), {5, 6}));
}

BOOST_AUTO_TEST_CASE(std_swap_trades_the_items_of_sub_ranges) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, {1, 2, 3, 4});
    auto front = vex::subrange(x, 0, 2);
    auto back = vex::subrange(x, 2, 4);
    std::swap(front, back);
    BOOST_TEST(holds(x, {3, 4, 1, 2}));
    std::vector halves{front, back};
    std::iter_swap(halves.begin(), halves.begin() + 1);
    BOOST_TEST(holds(x, {1, 2, 3, 4}));

    vex::vector<int> longer(queues, {7, 8, 9});
    BOOST_TEST(throws([&] { std::swap(longer, static_cast<vex::vector<int>&>(front)); }, {"3 items and 2"}));
    BOOST_TEST(holds(longer, {7, 8, 9}));

    auto bits = front.reinterpret<unsigned>();
    bits = vex::vector<unsigned>(queues, {5, 6});
    BOOST_TEST(holds(x, {5, 6, 3, 4}));
}

BOOST_AUTO_TEST_CASE(a_vector_without_a_size_cannot_be_updated) {
    vex::vector<int> y;
    BOOST_TEST(throws([&] { y += 1; }, {"no size"}));
    vex::multivector<int, 2> pair;
    BOOST_TEST(throws([&] { pair *= 2; }, {"no size"}));
}

BOOST_AUTO_TEST_CASE(what_has_been_moved_from_is_refused) {
    const queue_list queues = make_queues();
    vex::vector<unsigned> x(queues, {0, 1});
    const auto is_refused = [](auto object, const auto& use) {
        const auto taken = std::move(object);
        return throws([&] { use(object); }); // NOLINT(bugprone-use-after-move): that is the test
    };
    const vex::graph<> g(2, x, x);
    const std::vector<int> offsets{0, 1, 2};
    const std::vector<int> columns{0, 1};
    const std::vector<unsigned> values{1, 1};

    BOOST_TEST(is_refused(vex::vector<unsigned>(x), [&](auto& gone) { x += gone; }));
    BOOST_TEST(is_refused(g, [](auto& gone) { vex::bfs(gone, 0); }));
    BOOST_TEST(is_refused(vex::vertex_subset::all(g), [](auto& gone) { gone.size(); }));
    BOOST_TEST(is_refused(vex::edge_set(g), [](auto& gone) { gone.size(); }));
    BOOST_TEST(is_refused(vex::text(queues, "a b"), [](auto& gone) { gone.storage(); }));
    BOOST_TEST(is_refused(
        vex::SpMat<unsigned, int, int>(queues, 2, 2, offsets.data(), columns.data(), values.data()),
        [&](auto& gone) { x = gone * x; }));
    BOOST_TEST(
        is_refused(vex::gather(queues, 2, {1}), [&](auto& gone) { gone(x, std::vector<unsigned>(1)); }));
}

// Without sharing, this has a million operands.
BOOST_AUTO_TEST_CASE(a_term_that_is_used_twice_is_kept_once) {
    namespace detail = vex::detail;
    const std::vector<unsigned> host = random_items<unsigned>(1000);
    const queue_list queues = make_queues();
    detail::term t = detail::lower(vex::vector<unsigned>(queues, host) * 2U + 1U);
    detail::term before = t;
    std::vector<unsigned> expected = tabulate(host.size(), [&](std::size_t i) { return host[i] * 2 + 1; });
    std::vector<unsigned> earlier = expected;

    for (int step = 0; step < 20; ++step) {
        before = std::exchange(
            t, detail::formula(t.type(), "return a * b + 2 * c;", {{"a", t}, {"b", t}, {"c", before}}));
        for (std::size_t i = 0; i < host.size(); ++i)
            earlier[i] = std::exchange(expected[i], expected[i] * expected[i] + 2 * earlier[i]);
    }
    BOOST_TEST(t.operands.size() == 3U);

    vex::vector<unsigned> result;
    detail::assign(detail::lower_operand(result), t);
    BOOST_TEST(holds(result, expected));
}

BOOST_AUTO_TEST_SUITE_END()
