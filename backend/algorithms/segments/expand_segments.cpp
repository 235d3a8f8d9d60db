#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/segments/segment_operands.hpp"
#include "algorithms/segments/segments.hpp"

#include <vexil/compiled/algorithms/segments.hpp>

namespace vex::detail {

void expand_segments(const given_segments& given, const term& segment_of_item,
                     const std::optional<term>& ordinal) {
    const char* operation = "expand_segments";
    if (ordinal) require_distinct(operation, {segment_of_item, *ordinal});
    segment_offsets bounds = find_offsets(operation, given, first_queues({&given.offsets, &segment_of_item}));
    require_indices_below(operation, *segment_of_item.type(), bounds.segments());
    const layout items = layout::share(bounds.shape.queues, bounds.last());

    alias_guard aliases;
    aliases.add_output(segment_of_item, reach::elsewhere);
    if (ordinal) aliases.add_output(*ordinal, reach::elsewhere);
    aliases.protect(bounds.values, reach::elsewhere);

    pending_output new_numbers(operation, resizable_of(segment_of_item), items);
    std::optional<pending_output> new_ordinals;
    std::optional<term> ordinal_target;
    if (ordinal)
        ordinal_target = vector_term(
            ordinal->type(), new_ordinals.emplace(operation, resizable_of(*ordinal), items).storage());

    segments parts(std::move(bounds), items);
    label_segments(parts, vector_term(segment_of_item.type(), new_numbers.storage()), ordinal_target);
    new_numbers.commit();
    if (new_ordinals) new_ordinals->commit();
}

} // namespace vex::detail
