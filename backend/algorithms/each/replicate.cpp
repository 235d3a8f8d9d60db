#include "algorithms/each/operands.hpp"
#include "runtime/exchange/exchange.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/views.hpp>

namespace vex::detail {

vector_storage replicate(term items) {
    const layout shape = layout_finder("replicate").input("items", items).find_on(first_queues({&items}));
    const vector_storage evaluated(items.type()->size, shape);
    assign(vector_term(items.type(), evaluated), items);
    if (shape.parts() == 1) return evaluated;

    const std::vector<std::byte> host = all_gather(evaluated);
    const vector_storage copies(items.type()->size,
                                layout::from_sizes(shape.queues, std::vector(shape.parts(), shape.size())));
    for (std::size_t part = 0; part < shape.parts(); ++part)
        copies.write(part * shape.size(), shape.size(), host.data(), completion::blocking, shape.queues);
    return copies;
}

void add_replica(const collector& into, const type_ref& item, const vector_storage& copies) {
    into.add_pointer(item, copies);
    into.operands.back().reads = reading::own_partition;
}

} // namespace vex::detail
