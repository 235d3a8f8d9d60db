#include "core/concat.hpp"
#include "engines/label_segments.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/segment_operands.hpp"

#include <vexil/detail/segment_primitives.hpp>
#include <vexil/error.hpp>

#include <bit>

namespace vex::detail {
namespace {

constexpr const char* operation = "expand_segments";

vector_storage& storage_of(const term& output) {
    return *output.operands.front().resizable;
}

void require_room_for_numbers(const type_info& type, std::size_t segments) {
    const std::size_t bits = 8 * type.size - (type.kind == type_kind::signed_integer ? 1 : 0);
    if (segments > 0 && std::bit_width(segments - 1) > bits)
        throw error(concat(operation, ": ", segments, " segments cannot be numbered in ", type.name,
                           "; use a wider type"));
}

} // namespace

void expand_segments(const term& offsets, const term& segment_of_item, const std::optional<term>& rank) {
    vector_storage& numbers = storage_of(segment_of_item);
    if (rank && (&storage_of(*rank) == &numbers || share_memory(storage_of(*rank), numbers)))
        throw error(concat(operation, ": one vector is given for two outputs"));
    segment_offsets bounds = find_offsets(operation, offsets, numbers.shape().queues);
    require_room_for_numbers(*segment_of_item.type(), bounds.segments());
    const layout items = layout::share(bounds.shape.queues, bounds.last());

    alias_guard aliases;
    aliases.add_output(segment_of_item, reach::elsewhere);
    if (rank) aliases.add_output(*rank, reach::elsewhere);
    aliases.protect(bounds.values, reach::elsewhere);

    pending_output new_numbers(numbers, items);
    std::optional<pending_output> new_ranks;
    std::optional<term> rank_target;
    if (rank) rank_target = vector_term(rank->type(), new_ranks.emplace(storage_of(*rank), items).storage());

    segments parts(std::move(bounds), items);
    label_segments(parts, vector_term(segment_of_item.type(), new_numbers.storage()), rank_target);
    parts.require_valid();
    new_numbers.commit();
    if (new_ranks) new_ranks->commit();
}

} // namespace vex::detail
