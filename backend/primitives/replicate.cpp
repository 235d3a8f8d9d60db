#include "primitives/operands.hpp"
#include "runtime/exchange.hpp"

#include <vexil/detail/primitives.hpp>
#include <vexil/detail/view_primitives.hpp>

namespace vex::detail {

std::shared_ptr<const vector_storage> replicate(const term& items) {
    const layout shape = layout_finder("replicate").input("items", items).find_on(first_queues({&items}));
    const auto evaluated = std::make_shared<vector_storage>(items.type()->size, shape);
    assign(vector_term(items.type(), *evaluated), items);
    if (shape.parts() == 1) return evaluated;

    const std::vector<std::byte> host = all_gather(*evaluated);
    const auto copies = std::make_shared<vector_storage>(
        items.type()->size, layout::from_sizes(shape.queues, std::vector(shape.parts(), shape.size())));
    for (std::size_t part = 0; part < shape.parts(); ++part)
        copies->write(part * shape.size(), shape.size(), host.data(), completion::blocking, shape.queues);
    return copies;
}

} // namespace vex::detail
