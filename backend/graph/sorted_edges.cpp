// The first half of building a graph: its edges are checked, put in order and dealt out to the devices.
#include "algorithms/each/operands.hpp"
#include "algorithms/each/repartition.hpp"
#include "base/text.hpp"
#include "generate/function_file.hpp"
#include "graph/edge_order.hpp"
#include "graph/partitions.hpp"
#include "graph/structure.hpp"
#include "terms/formula.hpp"

#include <vexil/compaction.hpp>
#include <vexil/sort.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// An undirected edge is listed upwards and again downwards. All the repeats of one direction then come from
/// one list, so both directions see them in the order given.
enum edge_turn : int { as_given, upwards, downwards };

constexpr std::uint64_t key_of_bad_edge = ~std::uint64_t{0};

vector_storage items_between(const vector_storage& items, std::size_t begin, std::size_t end) {
    vector_storage view(items.item_bytes());
    view.view(items, begin, end);
    return view;
}

class edge_sorter {
public:
    edge_sorter(const layout& vertices, const given_edges& edges, const graph_options& options)
        : vertices_(vertices), given_(edges), options_(options), count_(count_edges()),
          keys_(vertices.queues, options.undirected ? 2 * count_ : count_),
          values_(edges.values ? vector_storage(value_type()->size, keys_.storage().shape())
                               : vector_storage(1)) {}

    sorted_edges run() && {
        list(0, options_.undirected ? upwards : as_given);
        if (options_.undirected) list(count_, downwards);
        const bool may_be_weights = given_.values && value_type()->is_arithmetic() && !options_.undirected;
        const std::string first_values = may_be_weights ? first_values_of(values_) : "";

        records listed{lower_vectors(keys_)};
        if (given_.values) listed.values = vector_term(value_type(), values_);
        sort("graph", listed, make_order(direction::ascending, type_of<std::uint64_t>()));
        if (count_ > 0 && keys_[keys_.size() - 1] == key_of_bad_edge) refuse_first_bad_edge();
        if (options_.simple || options_.distinct) drop_repeats();

        sorted_edges sorted{deal_out(), {count_}};
        if (may_be_weights && tells_orders_apart(first_values, *given_.ordered_values))
            sorted.input = {count_, value_type(), first_values};
        return sorted;
    }

private:
    const type_ref& value_type() const { return given_.values->type(); }

    std::size_t count_edges() {
        layout_finder operands("graph");
        operands.input("sources", given_.sources).input("targets", given_.targets);
        if (given_.values) operands.input("values", *given_.values);
        return operands.find_on(vertices_.queues).size();
    }

    void list(std::size_t first, int turn) {
        const std::uint64_t vertices = vertices_.size();
        const int simple = options_.simple ? 1 : 0;
        assign(vector_term(type_of<std::uint64_t>(), items_between(keys_.storage(), first, first + count_)),
               apply_function(function_file<>{"parts/graph_ids.cl"}("edge_key"),
                              {given_.sources, given_.targets, scalar_of(vertices), scalar_of(turn),
                               scalar_of(simple)}));
        if (given_.values)
            assign(vector_term(value_type(), items_between(values_, first, first + count_)), *given_.values);
    }

    std::vector<std::uint64_t> download(const term& ends) const {
        const vector<std::uint64_t> evaluated(vertices_.queues, count_);
        assign(lower(as_node(evaluated)), ends);
        std::vector<std::uint64_t> host(count_);
        evaluated.storage().read(0, count_, host.data(), completion::blocking, vertices_.queues);
        return host;
    }

    [[noreturn]] void refuse_first_bad_edge() const {
        for (const auto& [name, ends] : {std::pair{"source", &given_.sources}, {"target", &given_.targets}}) {
            const std::vector<std::uint64_t> ids = download(*ends);
            const auto bad = std::ranges::find_if(ids, [&](auto id) { return id >= vertices_.size(); });
            if (bad == ids.end()) continue;
            const bool is_signed = ends->type()->kind == type_kind::signed_integer;
            throw error(formatted(
                "graph: edge {} has the {} {}, but there are {} vertices, numbered from 0", bad - ids.begin(),
                name, is_signed ? formatted("{}", static_cast<std::int64_t>(*bad)) : formatted("{}", *bad),
                vertices_.size()));
        }
        throw error("graph: the edges changed while they were read");
    }

    void drop_repeats() {
        vector<std::uint64_t> keys;
        if (given_.values) {
            const function_ref first =
                make_function({.name = "first",
                               .result = value_type(),
                               .parameters = {{value_type(), "a"}, {value_type(), "b"}},
                               .body = "return a;"});
            vector_storage values(values_.item_bytes());
            term kept = vector_term(value_type(), values);
            reduce_by_key({lower_vectors(keys_), vector_term(value_type(), values_), {}, {first}},
                          lower_vectors(keys), kept);
            values_ = values;
        } else {
            vex::unique(keys_, keys);
        }
        keys_ = std::move(keys);
    }

    vector<std::uint64_t> deal_out() const {
        const layout edges = edges_by_target(keys_, vertices_);
        const auto copy_into = [&](vector_storage& dealt, const vector_storage& sorted) {
            const vector_storage kept = items_between(sorted, 0, edges.size());
            dealt.allocate(edges);
            send_items(kept, kept.shape(), dealt);
        };
        if (given_.values) copy_into(*given_.ordered_values, values_);
        vector<std::uint64_t> keys;
        copy_into(keys.storage(), keys_.storage());
        return keys;
    }

    const layout& vertices_;
    given_edges given_;
    const graph_options& options_;
    std::size_t count_;
    vector<std::uint64_t> keys_;
    vector_storage values_;
};

} // namespace

layout edges_by_target(const vector<std::uint64_t>& keys, const layout& vertices) {
    std::vector<std::uint64_t> first_keys = vertices.offsets;
    for (std::uint64_t& key : first_keys)
        key <<= target_shift;

    const std::size_t width = first_keys.size();
    std::vector<std::size_t> counts(vertices.parts() * width);
    for_each_own_part(vertices.queues, [&](std::size_t part) {
        if (keys.size() > 0)
            std::ranges::copy(counts_below(part_of(keys, part), first_keys), &counts[part * width]);
    });
    complete_rows(vertices.queues, counts);

    layout edges{vertices.queues, std::vector<std::size_t>(width)};
    for (std::size_t n = 0; n < counts.size(); ++n)
        edges.offsets[n % width] += counts[n];
    return edges;
}

sorted_edges sort_edges(const layout& vertices, const given_edges& edges, const graph_options& options) {
    return edge_sorter(vertices, edges, options).run();
}

} // namespace vex::detail
