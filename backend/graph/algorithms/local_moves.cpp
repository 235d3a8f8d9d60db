// In a *sweep*, each vertex that is awake moves to the neighbouring community that gains most from it, and
// wakes its neighbours outside that for the next sweep. Neighbours that choose at once may spoil each other's
// gains, so a sweep goes in *batches*: each group of adjacent vertices gives one to each batch, in an order
// that a hash turns. A batch first chooses and then moves, so nothing depends on timing, or on how the
// vertices are shared out.
//
// A device chooses for its own vertices. It keeps the communities of all, and makes every move itself.
#include "graph/algorithms/local_moves.hpp"

#include "base/sizes.hpp"
#include "graph/partitions.hpp"
#include "graph/structure.hpp"
#include "graph/tuning.hpp"
#include "launch/bound_recipe.hpp"
#include "terms/formula.hpp"

#include <vexil/builtins.hpp>
#include <vexil/element_index.hpp>
#include <vexil/reductor.hpp>
#include <vexil/replicate.hpp>

namespace vex::detail {
namespace {

constexpr std::uint32_t batches_of_sweep = 16;
constexpr std::uint32_t most_sweeps = 32;
constexpr double least_gain_of_sweep = 1e-3; // in modularity

/// A group that straddles two partitions counts in both.
layout groups_of(const layout& vertices) {
    std::vector<std::size_t> sizes(vertices.parts());
    for (std::size_t part = 0; part < sizes.size(); ++part)
        if (vertices.part_size(part) > 0)
            sizes[part] = divide_up(vertices.offsets[part + 1], batches_of_sweep) -
                          vertices.offsets[part] / batches_of_sweep;
    return layout::from_sizes(vertices.queues, sizes);
}

class vertex_mover {
public:
    vertex_mover(const weighted_edges& level, double penalty)
        : level_(level), vertices_(level.strengths.storage().shape()), shares_(vertices_.parts()) {
        for_each_own_part(vertices_.queues, [&](std::size_t part) {
            part_of(communities_, part) = element_index();
            prepare(part, penalty);
        });
    }

    /// Returns the weight that the moves were to gain.
    std::uint64_t sweep(std::uint32_t number) {
        if (number == 0)
            is_awake_ = 1;
        else
            fold_copies(wakes_, is_awake_, std::bit_or());
        wakes_.clear();
        gains_.clear();
        for (std::uint32_t batch = 0; batch < batches_of_sweep; ++batch) {
            for_each_own_part(vertices_.queues, [&](std::size_t part) { choose(part, batch, number); });
            const vector_storage all =
                vertices_.parts() == 1 ? moves_.storage() : vex::replicate(moves_).copies;
            for_each_own_part(vertices_.queues, [&](std::size_t part) {
                launch(part, "make_moves", moves_.size(),
                       argument_list().add(moves_.size()).add(all.part(part)));
            });
        }
        return Reductor<std::uint64_t>(vertices_.queues)(gains_);
    }

    grouped_vertices result() const {
        grouped_vertices found{laid_out<vertex_id>(vertices_), laid_out<std::uint64_t>(vertices_)};
        for_each_own_part(vertices_.queues, [&](std::size_t part) {
            if (vertices_.part_size(part) == 0) return;
            const vector<vertex_id> all = part_of(communities_, part);
            const vector<std::uint64_t> totals = part_of(totals_, part);
            const subrange own(all, vertices_.offsets[part], vertices_.offsets[part + 1]);
            part_of(found.communities, part) = own;
            part_of(found.totals, part) = permutation(unchecked(own))(totals);
        });
        return found;
    }

private:
    struct share {
        bound_recipe kernel;
        vector<vertex_id> table_communities;
        vector<std::uint64_t> table_weights;
    };

    void prepare(std::size_t part, double penalty) {
        const vector<std::uint64_t> keys = part_of(level_.keys, part);
        const vector<std::uint64_t> offsets =
            row_offsets(keys, vertices_.offsets[part], vertices_.part_size(part));
        const auto own = [&](const auto& items) { return lower(as_node(part_of(items, part))); };
        const auto address = [&](const auto& copies) { return lower(raw_pointer(part_of(copies, part))); };

        share& made = shares_[part];
        made.table_communities = vector<vertex_id>(keys.queue_list(), 2 * keys.size() + 1);
        made.table_weights = vector<std::uint64_t>(keys.queue_list(), 2 * keys.size() + 1);
        made.kernel.constant("BATCHES", batches_of_sweep)
            .reader("offset", type_of<std::uint64_t>(), lower(as_node(offsets)))
            .reader("neighbour", type_of<vertex_id>(), own(level_.keys))
            .reader("weight", type_of<std::uint64_t>(), own(level_.weights))
            .reader("is_awake", type_of<std::uint8_t>(), own(is_awake_))
            .reader("first_vertex", type_of<std::uint64_t>(), scalar_of(vertices_.offsets[part]))
            .reader("end_vertex", type_of<std::uint64_t>(), scalar_of(vertices_.offsets[part + 1]))
            .reader("penalty", type_of<double>(), scalar_of(penalty))
            .reader("strengths", type_of<std::uint64_t*>(), address(strengths_))
            .reader("communities", type_of<vertex_id*>(), address(communities_))
            .reader("totals", type_of<std::uint64_t*>(), address(totals_))
            .reader("wakes", type_of<std::uint8_t*>(), address(wakes_))
            .include("device/move_vertices.cl");
    }

    void choose(std::size_t part, std::uint32_t batch, std::uint32_t sweep_number) const {
        const std::size_t groups = moves_.part_size(part);
        argument_list arguments;
        arguments.add(groups).add(batch).add(sweep_number);
        arguments.add(shares_[part].table_communities()).add(shares_[part].table_weights());
        if (groups > 0) launch(part, "choose_moves", groups, arguments.add(moves_(part)).add(gains_(part)));
    }

    void launch(std::size_t part, const char* entry, std::size_t items,
                const argument_list& arguments) const {
        const backend::command_queue& queue = vertices_.queues[part];
        within_block_limits([&] {
            const launch_plan plan = plan_moves(queue);
            shares_[part].kernel.launch({queue, 0, 0, 0}, plan, entry, plan.blocks(items), arguments);
        });
    }

    const weighted_edges& level_;
    const layout& vertices_;
    std::vector<share> shares_;
    vector<std::uint8_t> is_awake_ = laid_out<std::uint8_t>(vertices_);
    vector<std::uint64_t> moves_ = laid_out<std::uint64_t>(groups_of(vertices_));
    vector<std::uint64_t> gains_ = laid_out<std::uint64_t>(copies_on(vertices_.queues, 1));

    // Each device has these for all the vertices.
    vector<std::uint64_t> strengths_ = typed<std::uint64_t>(vex::replicate(level_.strengths).copies);
    vector<std::uint64_t> totals_ = strengths_;
    vector<vertex_id> communities_ = laid_out<vertex_id>(strengths_.storage().shape());
    vector<std::uint8_t> wakes_ = laid_out<std::uint8_t>(strengths_.storage().shape());
};

} // namespace

// A vertex of strength k that has edges of weight w to a community of strength K adds 2(w - k K r / T) / T to
// the modularity by joining it, where r is the resolution and T the strength of all.
grouped_vertices move_vertices(const weighted_edges& level, double resolution) {
    const auto total =
        static_cast<double>(Reductor<std::uint64_t>(level.strengths.queue_list())(level.strengths));
    vertex_mover mover(level, total > 0 ? resolution / total : 0);
    for (std::uint32_t number = 0; number < most_sweeps; ++number)
        if (2 * static_cast<double>(mover.sweep(number)) <= least_gain_of_sweep * total) break;
    return mover.result();
}

} // namespace vex::detail
