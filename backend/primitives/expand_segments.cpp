#include "engines/label_segments.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/operands.hpp"
#include "primitives/segment_operands.hpp"

#include <vexil/detail/segment_primitives.hpp>

namespace vex::detail {

void expand_segments(const term& offsets, const term& segment_of_item, const std::optional<term>& rank) {
    const char* operation = "expand_segments";
    if (rank) require_distinct(operation, {segment_of_item, *rank});
    segment_offsets bounds = find_offsets(operation, offsets, first_queues({&offsets, &segment_of_item}));
    require_indices_below(operation, *segment_of_item.type(), bounds.segments());
    const layout items = layout::share(bounds.shape.queues, bounds.last());

    alias_guard aliases;
    aliases.add_output(segment_of_item, reach::elsewhere);
    if (rank) aliases.add_output(*rank, reach::elsewhere);
    aliases.protect(bounds.values, reach::elsewhere);

    pending_output new_numbers(operation, resizable_of(segment_of_item), items);
    std::optional<pending_output> new_ranks;
    std::optional<term> rank_target;
    if (rank)
        rank_target =
            vector_term(rank->type(), new_ranks.emplace(operation, resizable_of(*rank), items).storage());

    segments parts(std::move(bounds), items);
    label_segments(parts, vector_term(segment_of_item.type(), new_numbers.storage()), rank_target);
    new_numbers.commit();
    if (new_ranks) new_ranks->commit();
}

} // namespace vex::detail
