#include "algorithms/each/operands.hpp"
#include "runtime/exchange/exchange.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/views.hpp>

namespace vex::detail {

vector_storage replicate(term items) {
    const layout shape = layout_finder("replicate").input("items", items).find_on(first_queues({&items}));
    const vector_storage evaluated(items.type()->size, shape);
    assign(vector_term(items.type(), evaluated), items);
    return shape.parts() == 1 ? evaluated : share_with_all(evaluated, shape.queues);
}

void add_replica(const collector& into, const type_ref& item, const vector_storage& copies) {
    into.add_pointer(item, copies);
    into.operands.back().reads = reading::own_partition;
}

} // namespace vex::detail
