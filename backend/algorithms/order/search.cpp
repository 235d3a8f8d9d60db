// A bound is the sum of the bounds in each partition of the sorted keys, so on several devices those
// partitions visit the needles in turn.
#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/records.hpp"
#include "algorithms/order/search_engine.hpp"
#include "launch/known_launches.hpp"
#include "runtime/exchange/shared_call.hpp"

#include <vexil/compiled/algorithms/order.hpp>

#include <cstdint>

namespace vex::detail {
namespace {

void find_bounds(const char* operation, bound_kind kind, term& sorted, term& needles, const term& positions,
                 const callable& order) {
    const queue_list queues = first_queues({&sorted, &needles, &positions});
    shared_call(operation, queues).function(order.function);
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
        return search(work_range::of(shape, 0), {sorted, sorted_shape.size(), order}, kind, needles, nothing,
                      positions);

    const scratch_records shares({sorted}, sorted_shape);
    for (std::size_t share = 0; share < sorted_shape.parts(); ++share) {
        const std::size_t size = sorted_shape.part_size(share);
        copy_records(work_range::of(sorted_shape, share), {sorted}, shares.items());
        const scratch_records copies({sorted}, layout::from_sizes(queues, std::vector(queues.size(), size)));
        for (std::size_t part = 0; part < shape.parts(); ++part) {
            const transfer whole{share, 0, size, part * size};
            send_records(shares.items(), {&whole, 1}, copies.items());
            search(work_range::of(shape, part), {copies.items().keys, size, order}, kind, needles,
                   share == 0 ? nothing : positions, positions);
        }
    }
}

} // namespace

void search(bound_kind kind, term sorted, term needles, const term& positions, const callable& order) {
    const char* operation = kind == bound_kind::lower ? "lower_bound" : "upper_bound";
    call_signature signature(operation, order);
    signature.add(sorted);
    signature.add(needles);
    signature.add(positions);
    repeat_or_do(signature, [&] { find_bounds(operation, kind, sorted, needles, positions, order); });
}

} // namespace vex::detail
