// Some of a graph's vertices.
#pragma once

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/graph/graph.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <vector>

namespace vex {

namespace detail {

struct subset_forms;

} // namespace detail

/// Some of a graph's vertices. It is made as a queue or as flags, and derives the other form when that is
/// first asked for. It never changes, so copies share its memory.
class vertex_subset {
public:
    /// The ids may come in any order, and repeat. One that the graph lacks throws.
    vertex_subset(const graph<>& of, std::initializer_list<vertex_id> ids);
    vertex_subset(const graph<>& of, std::vector<vertex_id> ids);
    vertex_subset(const graph<>& of, const vector<vertex_id>& ids);

    /// Every vertex.
    static vertex_subset all(const graph<>& of);

    /// The vertices [begin, end).
    static vertex_subset range(const graph<>& of, std::size_t begin, std::size_t end);

    /// The vertices whose item of the condition is not zero. It is evaluated once, so it may have effects.
    template <detail::condition Condition>
    static vertex_subset where(const graph<>& of, const Condition& condition) {
        return {of, detail::lower(condition != 0)};
    }

    /// The graph that they are in.
    const graph<>& parent() const { return parent_; }

    /// The number of members. The first call may block.
    std::size_t size() const;
    bool empty() const { return size() == 0; }

    /// The ids of the members, ascending.
    const vector<vertex_id>& ids() const;

    /// For each vertex, 1 if it is a member and else 0.
    const vector<std::uint8_t>& flags() const;

private:
    explicit vertex_subset(graph<> of);
    vertex_subset(const graph<>& of, const detail::term& is_member);

    graph<> parent_;
    detail::checked<std::shared_ptr<detail::subset_forms>> forms_;
};

} // namespace vex
