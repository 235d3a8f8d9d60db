#include "graph/structure.hpp"

#include "base/text.hpp"
#include "graph/partitions.hpp"
#include "launch/tuning.hpp"

#include <vexil/element_index.hpp>
#include <vexil/graph/edge_set.hpp>
#include <vexil/sort.hpp>
#include <vexil/views/permutation.hpp>

namespace vex {

// Both this and the out-edges come from a stable sort of the in-edges by source.
detail::term detail::graph_part::edge_numbers() const {
    const auto& [type, numbers] = numbering_.get([&] {
        const type_ref& index = index_type_for(queue(), edges());
        numbering made{index, vector_storage(index->size, layout::share(queues, edges()))};
        if (edges() > 0)
            argsort(lower(permutation(unchecked(in.ends))(vertex_of_slot)), vector_term(index, made.numbers),
                    make_order(direction::ascending, type_of<vertex_id>()));
        return made;
    });
    return vector_term(type, numbers);
}

void detail::require_wide_atomics(const char* operation, const queue_list& queues) {
    for (const backend::command_queue& queue : queues)
        if (const device_traits& device = queue.device().traits(); !device.has_wide_atomics)
            throw error(
                formatted("{}: it needs atomics on 64-bit words, which {} lacks", operation, device.name));
}

std::size_t graph<>::vertices() const {
    return structure_->vertices.size();
}

std::size_t graph<>::edges() const {
    return structure_->edges.size();
}

const graph_options& graph<>::options() const {
    return structure_->options;
}

const std::vector<backend::command_queue>& graph<>::queue_list() const {
    return structure_->vertices.queues;
}

const vector<std::uint32_t>& graph<>::out_degrees() const {
    return structure_->out_degrees;
}

const vector<std::uint32_t>& graph<>::in_degrees() const {
    return structure_->in_degrees;
}

vector<vertex_id> graph<>::sources() const {
    vector<vertex_id> ids;
    collect_edges(*this, at_source(cast<vertex_id>(element_index())), ids);
    return ids;
}

vector<vertex_id> graph<>::targets() const {
    vector<vertex_id> ids;
    collect_edges(*this, at_target(cast<vertex_id>(element_index())), ids);
    return ids;
}

} // namespace vex
