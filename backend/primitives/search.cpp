// A bound is the sum of the bounds in each partition of the sorted keys, so on several devices those
// partitions visit the needles in turn.
#include "engines/search.hpp"
#include "engines/records.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/operands.hpp"

#include <vexil/detail/sort_primitives.hpp>

#include <cstdint>

namespace vex::detail {

void search(bound_kind kind, term sorted, term needles, const term& positions, const function_ref& order) {
    const char* operation = kind == bound_kind::lower ? "lower_bound" : "upper_bound";
    const queue_list queues = first_queues({&sorted, &needles, &positions});
    const layout sorted_shape = layout_finder(operation).input("sorted keys", sorted).find_on(queues);
    layout_finder operands(operation);
    const layout shape = operands.target("positions", positions).input("needles", needles).find_on(queues);
    require_indices_below(operation, *positions.type(), sorted_shape.size() + 1);
    operands.size_targets(shape);

    alias_guard aliases;
    aliases.add_output(positions, reach::elsewhere);
    aliases.protect(sorted, reach::elsewhere);
    aliases.protect(needles, reach::elsewhere);
    const std::uint64_t zero = 0;
    const term nothing = scalar_term(positions.type(), &zero);
    if (shape.parts() == 1)
        return search(site::of(shape, 0), {sorted, sorted_shape.size(), order}, kind, needles, nothing,
                      positions);

    const scratch_records pieces({sorted}, sorted_shape);
    for (std::size_t piece = 0; piece < sorted_shape.parts(); ++piece) {
        const std::size_t size = sorted_shape.part_size(piece);
        copy_records(site::of(sorted_shape, piece), {sorted}, pieces.items());
        const scratch_records copies({sorted}, layout::from_sizes(queues, std::vector(queues.size(), size)));
        for (std::size_t part = 0; part < shape.parts(); ++part) {
            const transfer whole{piece, 0, size, part * size};
            send_records(pieces.items(), {&whole, 1}, copies.items());
            search(site::of(shape, part), {copies.items().keys, size, order}, kind, needles,
                   piece == 0 ? nothing : positions, positions);
        }
    }
}

} // namespace vex::detail
