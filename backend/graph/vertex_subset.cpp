#include <vexil/graph/vertex_subset.hpp>

#include "algorithms/each/operands.hpp"
#include "base/text.hpp"
#include "generate/function_file.hpp"
#include "graph/partitions.hpp"
#include "graph/structure.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/formula.hpp"

#include <vexil/compaction.hpp>
#include <vexil/element_index.hpp>
#include <vexil/reductor.hpp>
#include <vexil/replicate.hpp>
#include <vexil/sort.hpp>

#include <algorithm>
#include <optional>

namespace vex {

/// One of the first two is given, and the rest follow from it.
struct detail::subset_forms {
    std::optional<vector<vertex_id>> given_queue;
    std::optional<vector<std::uint8_t>> given_flags;

    lazy<vector<vertex_id>> queue;
    lazy<vector<std::uint8_t>> flags;
    lazy<std::size_t> size;
};

namespace {

void require_vertex(const graph<>& of, std::size_t id) {
    if (id >= of.vertices())
        throw error(detail::formatted(
            "vertex_subset: there is no vertex {}; the graph has {}, numbered from 0", id, of.vertices()));
}

} // namespace

vertex_subset::vertex_subset(graph<> of)
    : parent_(std::move(of)), forms_(std::make_shared<detail::subset_forms>()) {}

vertex_subset::vertex_subset(const graph<>& of, std::initializer_list<vertex_id> ids)
    : vertex_subset(of, std::vector(ids)) {}

vertex_subset::vertex_subset(const graph<>& of, std::vector<vertex_id> ids) : vertex_subset(of) {
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    detail::shared_call("vertex_subset", of.queue_list()).list("the vertices", ids);
    if (!ids.empty()) require_vertex(of, ids.back());
    forms_->given_queue.emplace(of.queue_list(), ids);
}

vertex_subset::vertex_subset(const graph<>& of, const vector<vertex_id>& ids) : vertex_subset(of) {
    vector<vertex_id>& queue = forms_->given_queue.emplace(of.queue_list(), 0);
    if (ids.size() == 0) return;
    detail::require_same_contexts("vertex_subset", of.queue_list(), ids.queue_list());
    vector<vertex_id> sorted = ids;
    sort(sorted);
    require_vertex(of, sorted[sorted.size() - 1]);
    unique(sorted, queue);
}

vertex_subset::vertex_subset(const graph<>& of, const detail::term& is_member) : vertex_subset(of) {
    detail::term condition = is_member;
    detail::layout_finder("vertex_subset")
        .size("vertices of the graph", of.vertices())
        .input_with_effects("condition", condition);
    auto& flags = forms_->given_flags.emplace(detail::laid_out<std::uint8_t>(of.structure()->vertices));
    detail::assign(detail::lower_vectors(flags), std::move(condition));
}

vertex_subset vertex_subset::all(const graph<>& of) {
    return range(of, 0, of.vertices());
}

vertex_subset vertex_subset::range(const graph<>& of, std::size_t begin, std::size_t end) {
    if (begin > end || end > of.vertices())
        throw error(detail::formatted("vertex_subset: vertices [{}, {}) do not lie within a graph of {}",
                                      begin, end, of.vertices()));
    return where(of, element_index() - begin < end - begin);
}

std::size_t vertex_subset::size() const {
    if (forms_->given_queue) return forms_->given_queue->size();
    return forms_->size.get([&] { return Reductor<vertex_id>(parent_.queue_list())(flags()); });
}

const vector<vertex_id>& vertex_subset::ids() const {
    if (forms_->given_queue) return *forms_->given_queue;
    return forms_->queue.get([&] {
        vector<vertex_id> members;
        copy_if(cast<vertex_id>(element_index()), flags(), members);
        return members;
    });
}

const vector<std::uint8_t>& vertex_subset::flags() const {
    if (forms_->given_flags) return *forms_->given_flags;
    return forms_->flags.get([&] {
        auto flags = detail::laid_out<std::uint8_t>(parent_.structure()->vertices);
        const auto listed = replicate(ids());
        detail::assign(detail::lower_vectors(flags),
                       detail::apply_function(detail::function_file<>{"parts/graph_ids.cl"}("is_listed"),
                                              {detail::indices(flags.size()), detail::lower(listed),
                                               detail::scalar_of(ids().size())}));
        return flags;
    });
}

} // namespace vex
