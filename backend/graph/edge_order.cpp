#include "graph/edge_order.hpp"

#include "base/text.hpp"
#include "graph/partitions.hpp"

#include <vexil/reductor.hpp>

#include <algorithm>

namespace vex::detail {

std::string first_values_of(const vector_storage& values) {
    constexpr std::size_t most_items = 256;
    const std::size_t count = std::min(values.size(), most_items);
    std::string bytes(count * values.item_bytes(), 0);
    if (count > 0) values.read(0, count, bytes.data(), completion::blocking, values.shape().queues);
    return bytes;
}

// Values that are all alike may begin any vector.
bool tells_orders_apart(const std::string& given, const vector_storage& ordered) {
    const bool are_alike = given.empty() || given.starts_with(given.substr(ordered.item_bytes()));
    return !are_alike && given != first_values_of(ordered);
}

void require_edge_order(const char* algorithm, const graph<>& g, const term& weights) {
    constexpr const char* remedy = "g.ordered(sources, targets, weights) puts them in the graph's order";
    const input_facts& input = g.structure()->input;
    const vector_storage& items = vector_of(weights);
    if (items.size() != g.edges())
        throw error(formatted(
            "{}: {} edges but {} weights; the sizes must match{}", algorithm, g.edges(), items.size(),
            items.size() == input.edges ? formatted(". If they are those of the edges as given, {}", remedy)
                                        : ""));
    if (!input.first_values.empty() && input.value_type->name == weights.type()->name &&
        first_values_of(items) == input.first_values)
        throw error(formatted("{}: the weights are in the order in which the edges were given, as the "
                              "graph's values were. Pass g.values(); for other weights, {}",
                              algorithm, remedy));
}

void put_in_edge_order(const graph<>& g, const given_edges& edges) {
    const vector<std::uint64_t> keys = sort_edges(g.structure()->vertices, edges, g.options()).keys;
    if (keys.size() != g.edges() ||
        !all_of(g.queue_list())(keys == (cast<std::uint64_t>(g.targets()) << target_shift | g.sources())))
        throw error("ordered: the sources and targets are not those from which the graph was made");
}

} // namespace vex::detail
