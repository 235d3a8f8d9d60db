// Operators, orders and equalities that read data of their own, on each engine.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>
#include <vexil/compiled/algorithms/groups.hpp>
#include <vexil/compiled/algorithms/segments.hpp>
#include <vexil/vexil.hpp>

#include <numeric>

using namespace test;

namespace {

namespace detail = vex::detail;
using numbers = std::vector<unsigned>;

constexpr std::size_t captured_size = 9001;
constexpr unsigned modulus = 1009;

VEX_FUNCTION(unsigned, add_modulo, (unsigned, a)(unsigned, b)(unsigned, m), return (a + b) % m;);
VEX_FUNCTION(bool, same_quotient, (unsigned, a)(unsigned, b)(unsigned, m), return a / m == b / m;);
VEX_FUNCTION(bool, lighter, (unsigned, a)(unsigned, b)(const unsigned*, weights),
             return weights[a] < weights[b];);

template <class Function>
detail::callable capturing(const Function&, detail::term data) {
    return {detail::function_of<Function>(), {std::move(data)}};
}

unsigned sum_modulo(unsigned a, unsigned b) {
    return (a + b) % modulus;
}

numbers residues() {
    numbers items = random_items<unsigned>(captured_size);
    for (unsigned& item : items)
        item %= modulus;
    return items;
}

} // namespace

BOOST_AUTO_TEST_SUITE(captures)

BOOST_AUTO_TEST_CASE(an_operator_reads_a_scalar) {
    const numbers host = residues();
    const detail::callable op = capturing(add_modulo, detail::scalar_of(modulus));
    constexpr unsigned run = 700;
    const unsigned zero = 0;

    numbers scanned(host.size());
    std::inclusive_scan(host.begin(), host.end(), scanned.begin(), sum_modulo);
    numbers totals((host.size() + run - 1) / run);
    for (std::size_t i = 0; i < host.size(); ++i)
        totals[i / run] = sum_modulo(totals[i / run], host[i]);
    const numbers offsets = tabulate(totals.size() + 1, [&](std::size_t k) {
        return static_cast<unsigned>(std::min(k * run, host.size()));
    });

    for_each_layout(small_shapes(), [&](const queue_list& queues) {
        const vex::vector<unsigned> x(queues, host);
        const detail::term items = detail::lower_operand(x);
        const auto index = vex::cast<unsigned>(vex::element_index(0, host.size()));

        unsigned total = 0;
        detail::reduce(items, items.type(), op, nullptr, queues, &total);
        BOOST_TEST(total == scanned.back());

        vex::vector<unsigned> y;
        detail::scan(detail::scan_kind::inclusive, items, detail::lower_operand(y), op, nullptr);
        BOOST_TEST(holds(y, scanned));

        vex::vector<unsigned> keys;
        detail::reduce_by_key(
            {detail::lower(index), items, capturing(same_quotient, detail::scalar_of(run)), op},
            detail::lower_operand(keys), detail::lower_operand(y));
        BOOST_TEST(holds(y, totals));

        y.clear();
        detail::segmented_reduce(items, detail::lower_operand(vex::vector<unsigned>(queues, offsets)),
                                 detail::lower_operand(y), op, &zero);
        BOOST_TEST(holds(y, totals));

        y.clear();
        detail::reduce_by_group({detail::lower(index / run), items, op}, detail::lower_operand(keys),
                                detail::lower_operand(y));
        BOOST_TEST(holds(y, totals));
    });
}

BOOST_AUTO_TEST_CASE(an_order_reads_a_vector) {
    const numbers host = residues();
    const numbers weights =
        tabulate(modulus, [](std::size_t k) { return static_cast<unsigned>(k * 37 % 101); });
    const auto is_lighter = [&](unsigned a, unsigned b) { return weights[a] < weights[b]; };
    numbers sorted = host;
    std::ranges::stable_sort(sorted, is_lighter);

    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        const vex::vector<unsigned> table(queues, weights);
        const detail::callable order = capturing(lighter, detail::address_term(detail::lower_operand(table)));
        vex::vector<unsigned> x(queues, host);
        const detail::term items = detail::lower_operand(x);

        BOOST_TEST(!detail::is_sorted(items, order));
        BOOST_TEST(detail::min_element(items, order) ==
                   static_cast<std::size_t>(std::ranges::min_element(host, is_lighter) - host.begin()));
        vex::vector<unsigned> first;
        detail::top_k(items, 50, {detail::lower_operand(first)}, order);
        BOOST_TEST(holds(first, numbers(sorted.begin(), sorted.begin() + 50)));

        detail::sort("sort", {items}, order);
        BOOST_TEST(holds(x, sorted));
        BOOST_TEST(detail::is_sorted(items, order));
    });
}

BOOST_AUTO_TEST_SUITE_END()
