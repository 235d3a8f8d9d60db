// Random assignments of random expressions on arrays, against plain loops. C++ cannot build a type at run
// time, so these are put together from the compiled library's terms. Items are unsigned, so all arithmetic is
// exact.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/host_arrays.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/array_folds.hpp>
#include <vexil/function.hpp>
#include <vexil/multi_array.hpp>

#include <list>
#include <random>
#include <sstream>

namespace test::random_arrays {
namespace {

using namespace vex::detail;
using words = host_grid<unsigned>;

/// Composes the maps `x * high + low` of 16-bit numbers, which do not commute.
VEX_FUNCTION(unsigned, then, (unsigned, f)(unsigned, g),
             return (f >> 16) * (g >> 16) << 16 | ((f * (g >> 16) + g) & 0xffff););

unsigned host_then(unsigned f, unsigned g) {
    return (f >> 16) * (g >> 16) << 16 | ((f * (g >> 16) + g) & 0xffff);
}

/// An expression, its items, and how it reads.
struct sample {
    term device;
    words host;
    std::string text;
};

term node_of(node_kind kind, const char* symbol, const std::vector<term>& children) {
    term whole = tuple_term(children);
    whole.structure = make_node(kind, type_of<unsigned>(), symbol, whole.structure->children);
    return whole;
}

template <class Add>
term leaf_from(node_kind kind, const type_ref& type, const Add& add) {
    term leaf(make_leaf(kind, type));
    add(collector{leaf.operands});
    return leaf;
}

std::string listed(const grid_place& numbers) {
    std::ostringstream text;
    for (const std::ptrdiff_t number : numbers)
        text << ' ' << number;
    return text.str();
}

class program {
public:
    program(unsigned seed, queue_list queues) : random_(seed), queues_(std::move(queues)) {}

    /// Stores an expression in a view of an array, which the expression may read too.
    verdict run() {
        const grid_shape shape = any_shape();
        sample target = one_in(2) ? stored(shape)
                                  : view(shape, [&](const grid_shape& whole) { return stored(whole); }, true);
        array& changed = arrays_.front();
        const sample value = expression(one_in(6) ? lesser(shape) : shape, 3);

        // The target's items were their own indices, so its view says which are stored to.
        std::vector<unsigned> expected = changed.host.items;
        const bool adds = one_in(4);
        for_each_place(shape, [&](const grid_place& at) {
            unsigned& item = expected[target.host[at]];
            item = (adds ? item : 0) + value.host[at];
        });
        if (adds)
            update(target.device, value.device,
                   std::array{rule_for<"+", scalar<unsigned>, scalar<unsigned>>()});
        else
            assign(target.device, value.device);
        verdict result = holds(changed.items, expected);
        result.message() << " in " << target.text << (adds ? " += " : " = ") << value.text;
        return result;
    }

private:
    struct array {
        words host;
        vex::vector<unsigned> items;
    };
    using source = std::function<sample(const grid_shape&)>;

    std::size_t below(std::size_t end) { return random_() % end; }
    bool one_in(std::size_t chances) { return below(chances) == 0; }
    std::ptrdiff_t within(std::size_t reach) {
        return static_cast<std::ptrdiff_t>(below(2 * reach + 1) - reach);
    }

    std::size_t any_extent(std::size_t others) {
        constexpr std::array<std::size_t, 12> extents{1, 1, 2, 3, 4, 5, 8, 17, 32, 67, 260, 1200};
        const std::size_t extent = one_in(40) ? 0 : extents.at(below(extents.size()));
        return extent * others <= 40'000 ? extent : 1 + below(2);
    }

    grid_shape any_shape() {
        grid_shape shape(1 + below(4), 1);
        for (std::size_t& extent : shape)
            extent = any_extent(count_of(shape));
        std::ranges::shuffle(shape, random_);
        return shape;
    }

    /// One that broadcasts to it.
    grid_shape lesser(grid_shape shape) {
        if (shape.size() > 1 && one_in(2)) shape.erase(shape.begin());
        for (std::size_t& extent : shape)
            if (one_in(3)) extent = 1;
        return shape;
    }

    /// A new array, or often the first one again.
    sample stored(const grid_shape& shape) {
        const bool is_first = arrays_.empty();
        const bool is_new = is_first || arrays_.front().host.items.size() != count_of(shape) || one_in(3);
        if (is_new) {
            unsigned index = 0;
            const words host(shape, [&](const grid_place&) {
                return is_first ? index++ : static_cast<unsigned>(random_());
            });
            arrays_.push_back({host, {queues_, host.items}});
            if (!one_in(4))
                arrays_.back().items.storage().allocate(row_layout(queues_, shape), host.items.data());
        }
        const array& chosen = is_new ? arrays_.back() : arrays_.front();
        words host = chosen.host;
        host.shape = shape;
        return {array_term(type_of<unsigned>(), chosen.items.storage(), shape), host,
                (is_new && !is_first ? "array" : "first") + text_of(shape)};
    }

    sample sliced(const grid_shape& shape, const source& from) {
        grid_shape whole;
        std::vector<vex::range> ranges;
        for (std::size_t k = 0; k < shape.size();) {
            const bool drops = whole.size() < 5 && one_in(6);
            if (!drops && shape[k] == 1 && one_in(2)) {
                ranges.push_back(chosen_range(vex::new_axis));
                ++k;
                continue;
            }
            const auto length = static_cast<std::ptrdiff_t>(drops ? 1 : shape[k++]);
            const std::ptrdiff_t step = one_in(4) ? 2 : 1;
            const auto low = static_cast<std::ptrdiff_t>(below(2));
            const std::ptrdiff_t end = low + length * step;
            whole.push_back(end + below(2));
            ranges.push_back(drops       ? chosen_range(low)
                             : one_in(5) ? vex::range(end - 1, -step, low - 1)
                                         : vex::range(low, step, end));
        }
        if (whole.empty()) return from(shape);
        const sample all = from(whole);
        const words host(shape, [&](const grid_place& at) {
            grid_place there;
            auto next = at.begin();
            for (const vex::range& each : ranges) {
                const std::ptrdiff_t own = each.is_index ? 0 : *next++;
                if (!each.is_new_axis) there.push_back(each.start + own * each.stride);
            }
            return all.host[there];
        });
        return {view_term(selecting(whole, ranges), all.device), host,
                "slice" + text_of(shape) + "(" + all.text + ")"};
    }

    sample transposed(const grid_shape& shape, const source& from) {
        grid_place order(shape.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, random_);
        grid_shape whole(shape.size());
        for (std::size_t k = 0; k < shape.size(); ++k)
            whole[order[k]] = shape[k];
        const sample all = from(whole);
        const words host(shape, [&](const grid_place& at) {
            grid_place there(at.size());
            for (std::size_t k = 0; k < at.size(); ++k)
                there[order[k]] = at[k];
            return all.host[there];
        });
        return {view_term(transposing(whole, order), all.device), host,
                "transpose(" + all.text + listed(order) + ")"};
    }

    sample reshaped(const grid_shape& shape, const source& from) {
        grid_shape whole = one_in(3) ? grid_shape{count_of(shape)} : shape;
        std::ranges::shuffle(whole, random_);
        sample all = from(whole);
        all.host.shape = shape;
        return {view_term(reshaping(whole, shape), all.device), all.host,
                "reshape" + text_of(shape) + "(" + all.text + ")"};
    }

    sample view(const grid_shape& shape, const source& from, bool may_nest) {
        const source inner =
            may_nest && one_in(3) ? [&](const grid_shape& whole) { return view(whole, from, false); } : from;
        const std::size_t kind = below(5);
        return kind < 3    ? sliced(shape, inner)
               : kind == 3 ? transposed(shape, inner)
                           : reshaped(shape, inner);
    }

    sample shifted(const sample& all) {
        const grid_shape& shape = all.host.shape;
        const auto edges = static_cast<edge_kind>(below(4));
        grid_place offsets(shape.size());
        for (std::size_t k = 0; k < shape.size(); ++k)
            offsets[k] = within(one_in(5) ? 3 * shape[k] : 1);
        const view_ref shift = shifting(shape, offsets, edges);
        term device = view_term(shift, all.device);
        if (edges == edge_kind::fill) {
            const term count = leaf_from(node_kind::position, type_of<std::size_t>(),
                                         [&](const collector& into) { add_edge_count(into, shift); });
            device = node_of(node_kind::select, "", {count, scalar_of(7U), device});
        }
        const words host(shape, [&](grid_place at) {
            std::ranges::transform(at, offsets, at.begin(), std::plus());
            return all.host.beyond(at, edges, 7);
        });
        return {device, host,
                "shifted" + std::to_string(static_cast<int>(edges)) + "(" + all.text + listed(offsets) + ")"};
    }

    sample correlated(const sample& all) {
        grid_shape window(all.host.shape.size(), 1);
        for (std::size_t& extent : window)
            extent = count_of(window) > 6 ? 1 : 1 + below(5);
        const sample weights = stored(window);
        const auto edges = static_cast<edge_kind>(below(4));
        using step = decltype(parameter<unsigned, 0>() + parameter<unsigned, 1>() * parameter<unsigned, 2>());
        const term device = leaf_from(node_kind::vector, type_of<unsigned>(), [&](const collector& into) {
            add_correlation(into, {step::structure(), type_of<unsigned>(), edges, scalar_of(7U)}, all.device,
                            weights.device);
        });
        return {device, all.host.correlated(weights.host, edges, 7),
                "correlate" + std::to_string(static_cast<int>(edges)) + "(" + all.text + ", " + weights.text +
                    ")"};
    }

    sample folded(const sample& all, const grid_place& axes, kept_axes kept) {
        const auto is_empty = [&](std::ptrdiff_t axis) { return all.host.shape[axis] == 0; };
        const std::size_t choice = below(std::ranges::any_of(axes, is_empty) ? 2 : 4);
        const fold_kind kind =
            std::array{fold_kind::sum, fold_kind::maximum, fold_kind::greatest_place, fold_kind::other}.at(
                choice);
        words host = all.host.folded(axes, [&](const std::vector<unsigned>& run) -> unsigned {
            if (kind == fold_kind::sum || run.empty()) return std::accumulate(run.begin(), run.end(), 0U);
            if (kind == fold_kind::maximum) return std::ranges::max(run);
            if (kind == fold_kind::greatest_place) return std::ranges::max_element(run) - run.begin();
            return std::accumulate(run.begin(), run.end(), 1U << 16,
                                   [](unsigned f, unsigned g) { return host_then(f, g | 1U << 16); });
        });
        for (std::size_t n = axes.size(); n-- > 0 && kept == kept_axes::unfolded;)
            host.shape.erase(host.shape.begin() + axes[n]);

        const type_ref& word = type_of<unsigned>();
        const term device = leaf_from(
            node_kind::vector, kind == fold_kind::greatest_place ? type_of<std::size_t>() : word,
            [&](const collector& into) {
                if (kind != fold_kind::other) return add_fold(into, kind, word, all.device, axes, kept);
                // An odd factor forgets nothing.
                add_fold(into, {word, word}, function_of<std::remove_const_t<decltype(then)>>(),
                         node_of(node_kind::infix, "|", {all.device, scalar_of(1U << 16)}), axes, kept);
            });
        return {converted(word, device), host,
                "fold" + std::to_string(choice) + "(" + all.text + listed(axes) + ")"};
    }

    sample fold_of_more_axes(const grid_shape& shape, const source& from) {
        grid_shape whole = shape;
        grid_place axes;
        for (std::size_t at = below(shape.size() + 1); at <= whole.size() && whole.size() < 5;
             at += 1 + below(4)) {
            axes.push_back(static_cast<std::ptrdiff_t>(at));
            whole.insert(whole.begin() + axes.back(), any_extent(std::max<std::size_t>(count_of(whole), 1)));
        }
        return folded(from(whole), axes, kept_axes::unfolded);
    }

    static sample combined(const sample& a, const sample& b, bool adds) {
        const words host(common_shape("test", a.host.shape, b.host.shape), [&](const grid_place& at) {
            return adds ? a.host[at] + b.host[at] : a.host[at] ^ b.host[at];
        });
        const char* symbol = adds ? "+" : "^";
        return {node_of(node_kind::infix, symbol, {a.device, b.device}), host,
                "(" + a.text + symbol + b.text + ")"};
    }

    sample expression(const grid_shape& shape, int depth) {
        if (depth == 0 || count_of(shape) > 200'000) return stored(shape);
        const source from = [&](const grid_shape& whole) {
            return expression(whole, static_cast<int>(below(depth)));
        };
        const std::size_t kind = below(10);
        if (kind < 2) return view(shape, from, true);
        if (kind < 4) return fold_of_more_axes(shape, from);
        const sample whole = from(shape);
        if (kind < 6) return combined(whole, from(one_in(2) ? shape : lesser(shape)), one_in(2));
        if (kind == 6) return combined(whole, shifted(whole), true);
        if (kind == 7) return one_in(2) ? shifted(whole) : correlated(whole);
        const auto axis = static_cast<std::ptrdiff_t>(one_in(3) ? below(shape.size()) : shape.size() - 1);
        return combined(whole, folded(whole, {axis}, kept_axes::all), false);
    }

    std::mt19937 random_;
    queue_list queues_;
    std::list<array> arrays_;
};

/// Each seed has its own devices, schedule and variant of the kernels.
void run_seeds(unsigned first, unsigned count) {
    const plan_list plans = all_shapes();
    for (unsigned seed = first; seed < first + count; ++seed) {
        plan chosen = plans[seed / 4 % plans.size()];
        chosen.choices.no_cache = seed % 3 == 0;
        chosen.choices.wide_counts = seed % 7 == 0;
        const queue_list queues = seed % 4 == 3 ? make_weighted_queues({1, 0, 2}) : make_queues(1 + seed % 4);
        BOOST_TEST_CONTEXT("seed " << seed << ", " << chosen.name) {
            BOOST_TEST(program(seed, chosen.applied_to(queues)).run());
        }
    }
}

} // namespace
} // namespace test::random_arrays

BOOST_AUTO_TEST_SUITE(random_arrays)

BOOST_AUTO_TEST_CASE(assignments_agree_with_plain_loops) {
    test::random_arrays::run_seeds(0, 32);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(wide_random_arrays, *boost::unit_test::precondition(test::is_long_run))

// VEXIL_TEST_SEEDS gives the first and their number.
BOOST_AUTO_TEST_CASE(many_more_agree) {
    unsigned first = 32;
    unsigned count = 100;
    if (const std::string seeds = test::variable("VEXIL_TEST_SEEDS"); !seeds.empty())
        std::istringstream(seeds) >> first >> count;
    test::random_arrays::run_seeds(first, count);
}

BOOST_AUTO_TEST_SUITE_END()
