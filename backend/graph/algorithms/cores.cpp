// Core numbers, by peeling in parallel (Kabir and Madduri, 2017). The *level* is the least degree that
// remains. The vertices at the level go, and take their edges from their neighbours; those that this brings
// to the level go next, as a frontier. No degree falls below the level, so each ends as the core number.
//
// Each edge is visited once, and a vertex is looked at once for each level up to its own, which are no more
// than its edges. The cost is thus linear. A CPU peels with one thread, which needs no atomics; a second
// thread gained nothing.
#include "graph/algorithms/simplified.hpp"
#include "graph/frontier_walk.hpp"
#include "graph/ghost_news.hpp"
#include "graph/partitions.hpp"
#include "terms/formula.hpp"

#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/graph/algorithms.hpp>
#include <vexil/reductor.hpp>
#include <vexil/views/permutation.hpp>

#include <algorithm>

namespace vex {

namespace detail {
namespace {

/// One device's share.
class peeling {
public:
    peeling(const graph_part& part, vector<std::uint32_t> degrees)
        : part_(part), walk_("core_numbers", part), degrees_(std::move(degrees)),
          remaining_(part.queues, degrees_.size()) {
        remaining_ = element_index();
    }

    /// Forgets the vertices that have gone, and returns the least degree of the rest, or `unreached`.
    std::uint32_t level_after(std::uint32_t level) {
        if (remaining_.size() == 0) return unreached;
        const vector<std::uint32_t> degrees = permutation(unchecked(remaining_))(degrees_);
        vex::copy_if(std::tie(remaining_, degrees), degrees > level, std::tie(remaining_, their_degrees_));
        return Reductor<std::uint32_t, MIN>(part_.queues)(their_degrees_, unreached);
    }

    void peel_own(std::uint32_t level) {
        if (remaining_.size() == 0) return;
        vector<vertex_id> lowest;
        vex::copy_if(remaining_ + first_vertex(), their_degrees_ == level, lowest);
        peel(lowest, level);
    }

    /// `gone` has the device's numbers of vertices that it knows.
    void peel(const vector<vertex_id>& gone, std::uint32_t level) {
        if (gone.size() == 0) return;
        const bool is_alone = schedule_of(part_.queue()) == schedule::chunks;
        bound_recipe visiting;
        visiting.constant("IS_ALONE", is_alone)
            .reader("level", type_of<std::uint32_t>(), scalar_of(level))
            .reader("first_vertex", type_of<vertex_id>(), scalar_of(first_vertex()))
            .reader("degrees", type_of<std::uint32_t*>(), lower(raw_pointer(degrees_)))
            .include("parts/push_peel.cl");
        for (walk_.start_from(gone); walk_.edges() > 0;)
            if (is_alone)
                walk_.push_alone(visiting);
            else
                walk_.push(visiting, part_.edges() + 1);
    }

private:
    vertex_id first_vertex() const { return static_cast<vertex_id>(part_.first_vertex); }

    const graph_part& part_;
    frontier_walk walk_;
    vector<std::uint32_t> degrees_;       ///< of its own vertices
    vector<vertex_id> remaining_;         ///< of those, when the level began
    vector<std::uint32_t> their_degrees_; ///< at that time
};

vector<std::uint32_t> peel_by_levels(const graph_structure& whole) {
    const queue_list& queues = whole.vertices.queues;
    auto degrees = laid_out<std::uint32_t>(whole.vertices);
    degrees = whole.in_degrees;
    std::vector<std::optional<peeling>> shares(queues.size());
    for_each_own_part(
        queues, [&](std::size_t part) { shares[part].emplace(whole.parts[part], part_of(degrees, part)); });

    const auto news = queues.size() > 1 ? std::optional<ghost_news>(whole) : std::nullopt;
    vector<std::uint32_t> was_told = degrees == 0;
    for (std::uint32_t level = 0;;) {
        std::vector<std::size_t> next(queues.size());
        for_each_own_part(queues, [&](std::size_t part) { next[part] = shares[part]->level_after(level); });
        complete_rows(queues, next);
        level = static_cast<std::uint32_t>(std::ranges::min(next));
        if (level == unreached) return degrees;

        for_each_own_part(queues, [&](std::size_t part) { shares[part]->peel_own(level); });
        while (news) {
            const vector<vertex_id> gone = news->send(degrees <= level && !was_told);
            was_told = degrees <= level;
            if (gone.size() == 0) break;
            for_each_own_part(queues,
                              [&](std::size_t part) { shares[part]->peel(part_of(gone, part), level); });
        }
    }
}

} // namespace
} // namespace detail

vector<std::uint32_t> core_numbers(const graph<>& g) {
    const graph<> simple = detail::simplified_both_ways(g);
    return detail::peel_by_levels(*simple.structure());
}

} // namespace vex
