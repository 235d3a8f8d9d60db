// Components and communities are named by their smallest vertex.
#pragma once

#include "graph/partitions.hpp"

#include <vexil/atomics.hpp>
#include <vexil/element_index.hpp>
#include <vexil/eval.hpp>
#include <vexil/graph/traversal.hpp>
#include <vexil/replicate.hpp>

namespace vex::detail {

/// For each vertex, the smallest that has the same label. Labels are vertices.
inline vector<vertex_id> smallest_alike(const vector<vertex_id>& labels) {
    const auto copies = typed<vertex_id>(vex::replicate(labels).copies);
    auto found = laid_out<vertex_id>(labels.storage().shape());
    for_each_own_part(labels.queue_list(), [&](std::size_t part) {
        const vector<vertex_id> all = part_of(copies, part);
        const vector<vertex_id> own = part_of(labels, part);
        if (own.size() == 0) return;
        vector<vertex_id> smallest(all.queue_list(), all.size());
        smallest = unreached;
        eval(atomic_min(&permutation(unchecked(all))(smallest), element_index()));
        part_of(found, part) = permutation(unchecked(own))(smallest);
    });
    return found;
}

} // namespace vex::detail
