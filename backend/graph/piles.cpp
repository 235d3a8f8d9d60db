// Near and far piles (Davidson, Baxter, Garland and Owens, 2014). A vertex that offers its value too early
// has to offer it again, so the work goes in *phases*. A phase has a limit, some *width* above the last
// one, or above the least value that waits. Vertices up to the limit walk as a frontier, and those that fall
// to a value above it wait in the far pile.
//
// Every vertex that has fallen since its last offers is in the frontier or waits in the pile, so any limits
// give the same values. They only decide the cost, which for lengths of 0 or more is near that of one visit
// to each edge. The first width comes from the lengths. Each later one follows from the work of the phase
// before, which should be enough to pay for sifting the pile, and no more.
#include "graph/piles.hpp"

#include "algorithms/each/for_each.hpp"
#include "graph/frontier_walk.hpp"
#include "graph/partitions.hpp"
#include "terms/formula.hpp"

#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/reductor.hpp>
#include <vexil/views/permutation.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace vex::detail {
namespace {

using double_limits = std::numeric_limits<double>;

constexpr double nothing_is_near = -double_limits::infinity(); // as a limit

class far_pile {
public:
    explicit far_pile(const relaxing_walk& work)
        : work_(work), states_(work.part.queues, work.part.known_vertices()),
          entries_(work.part.queues, states_.size()), spare_(work.part.queues, states_.size()),
          count_(work.part.queues, 1) {
        states_.clear();
        count_.clear();
    }

    std::size_t size() const { return size_; }

    /// The least value that waits, or infinity. Comes before `take`.
    double least() {
        const subrange listed(entries_, 0, size_);
        keys_ = vector<double>(work_.part.queues, size_);
        assign(lower_vectors(keys_),
               formula(type_of<double>(), "return waits ? (double)value : INFINITY;",
                       {{"waits", storable(lower(permutation(unchecked(listed))(states_) == waiting))},
                        {"value", gather_term(lower(as_node(listed)), work_.values)}}));
        return Reductor<double, MIN>(work_.part.queues)(keys_, double_limits::infinity());
    }

    /// Removes those that wait with a value up to the limit, and returns them. Stale entries go too.
    vector<vertex_id> take(double limit) {
        const subrange listed(entries_, 0, size_);
        const auto stays = keys_ > limit && keys_ < double_limits::infinity();
        vector<vertex_id> near;
        vex::copy_if(listed, !(keys_ > limit), near);
        permutation(unchecked(listed))(states_) = if_else(stays, waiting, absent);
        count_[0] = static_cast<std::uint32_t>(vex::copy_if_into(listed, stays, spare_));
        entries_.swap(spare_);
        return near;
    }

    /// Completes a visit that adds to the pile. `recount` comes after the last.
    bound_recipe visiting(bound_recipe code, double limit) const {
        code.constant("ABSENT", absent).constant("WAITING", waiting).constant("STALE", stale);
        code.reader("limit", type_of<double>(), scalar_of(limit))
            .reader("pile", type_of<vertex_id*>(), lower(raw_pointer(entries_)))
            .reader("pile_size", type_of<std::uint32_t*>(), lower(raw_pointer(count_)))
            .reader("states", type_of<std::uint8_t*>(), lower(raw_pointer(states_)));
        return code.include("parts/push_near.cl");
    }

    void recount() { size_ = count_[0]; }

private:
    // A vertex has at most one entry, which is stale if the vertex has since come near.
    static constexpr std::uint8_t absent = 0, waiting = 1, stale = 2;

    const relaxing_walk& work_;
    vector<std::uint8_t> states_;
    vector<vertex_id> entries_;
    vector<vertex_id> spare_;
    vector<std::uint32_t> count_;
    vector<double> keys_;
    std::size_t size_ = 0;
};

/// Lengths lie in the order of the in-edges, so a walk misses the cache for each. One that proves long
/// therefore copies them into its own order.
class offer_source {
public:
    explicit offer_source(const relaxing_walk& work)
        : work_(work), lengths_(work.lengths), is_in_order_(is_uniform(lengths_)) {}

    /// For the step that brings the walk to so many visits.
    bound_recipe offering(std::size_t visits) {
        if (!is_in_order_ && is_worth_ordering_lengths(visits, work_.part.edges())) {
            const layout& shape = work_.part.out.ends.storage().shape();
            lengths_ = vector_term(work_.length_type, vector_storage(work_.length_type->size, shape));
            for_each(work_range::of(shape, 0), lengths_, work_.lengths);
            is_in_order_ = true;
        }
        return bound_recipe(work_.offering).reader("length", work_.length_type, lengths_);
    }

private:
    const relaxing_walk& work_;
    term lengths_;
    bool is_in_order_;
};

/// The median of some lengths, since a few huge ones, such as those of closed roads, would sway a mean.
double typical_length(const relaxing_walk& work) {
    constexpr std::size_t most_samples = 63;
    std::vector<double> lengths(std::min(most_samples, work.part.edges()));
    const vector<double> sample(work.part.queues, lengths.size());
    const term places = lower(element_index(0, lengths.size()) * (work.part.edges() / lengths.size()));
    for_each(work_range::of(sample.storage().shape(), 0), lower(as_node(sample)),
             gather_term(places, work.lengths));
    vex::copy(sample, lengths);

    std::erase_if(lengths, [](double length) { return !std::isnormal(length) || length < 0; });
    std::ranges::sort(lengths);
    return lengths.empty() ? 1 : lengths[lengths.size() / 2];
}

/// Walks until the frontier is empty, and returns the edges that this took. `visiting` is told those so far.
template <class Visiting>
std::size_t walk_out(frontier_walk& walk, const graph_part& part, const vector<vertex_id>& start,
                     const Visiting& visiting) {
    walk.start_from(start);
    const std::size_t first_step = walk.steps();
    while (walk.edges() > 0) {
        walk.push(visiting(walk.earlier_edges()), part.edges() + 1);
        require_no_cycle(walk.steps() - first_step, part.known_vertices());
    }
    return walk.earlier_edges();
}

} // namespace

void require_no_cycle(std::size_t steps, std::size_t vertices) {
    if (steps > vertices)
        throw error("relax: the values fall for ever, as they do around a cycle of negative length");
}

bool is_uniform(const term& lengths) {
    return std::ranges::all_of(lengths.operands, [](const operand& bound) {
        return std::holds_alternative<scalar_data>(bound.data);
    });
}

void relax_all_at_once(const relaxing_walk& work, const vector<vertex_id>& start) {
    frontier_walk walk("relax", work.part);
    bound_recipe visiting = work.offering;
    visiting.reader("length", work.length_type, work.lengths).include("parts/push_offer.cl");
    walk_out(walk, work.part, start, [&](std::size_t) -> const bound_recipe& { return visiting; });
}

void relax_nearest_first(const relaxing_walk& work, const vector<vertex_id>& start) {
    if (work.part.edges() == 0) return;
    frontier_walk walk("relax", work.part);
    far_pile pile(work);
    offer_source offers(work);
    std::size_t earlier_visits = 0;

    // A phase that passes `most_edges` is cut short: all that falls from then on waits.
    const auto run_phase = [&](const vector<vertex_id>& near, double limit, std::size_t most_edges) {
        const std::size_t visited = walk_out(walk, work.part, near, [&](std::size_t so_far) {
            return pile.visiting(offers.offering(earlier_visits + so_far + walk.edges()),
                                 so_far > most_edges ? nothing_is_near : limit);
        });
        earlier_visits += visited;
        pile.recount();
        return visited;
    };

    run_phase(start, nothing_is_near, 0);
    double width = first_width(typical_length(work), work.part.known_vertices(), work.part.edges());
    for (double reached = nothing_is_near; pile.size() > 0;) {
        // Around a negative cycle, phases would be cut short for ever. One without a limit finds the cycle.
        const bool is_last = walk.steps() > 2 * work.part.known_vertices();
        const double least = pile.least();
        const double limit =
            is_last ? double_limits::max() : std::min(std::max(least, reached) + width, double_limits::max());
        const std::size_t wanted = edges_of_phase(work.part.queue(), pile.size());
        const std::size_t most_edges = is_last ? std::numeric_limits<std::size_t>::max() : 4 * wanted;
        const vector<vertex_id> near = pile.take(limit);
        if (near.size() == 0) return;

        const std::size_t visited = run_phase(near, limit, most_edges);
        const double gap = least - reached;
        width = next_width(width, std::isfinite(gap) ? gap : 0, visited, wanted);
        reached = visited > most_edges ? nothing_is_near : limit;
    }
}

} // namespace vex::detail
