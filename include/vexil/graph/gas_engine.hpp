// Runs a vertex program in steps of gather, apply and scatter. The program is a type with these members, of
// which all but `identity` are user functions or generic lambdas:
//
//   gather(target, source[, edge])   an in-edge's contribution, from the values of its ends and its own
//   combine(left, right), identity   the associative fold of those into a total
//   apply(vertex*, total[, step])    updates the vertex, and says whether to wake its out-neighbours
//   scatter(source, target, edge)    the new value of an out-edge of a vertex for which apply said so
//
// It may leave out scatter. It may also leave out gather, combine and identity; apply then takes no total.
#pragma once

#include <vexil/graph/frontier.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace vex {

namespace detail {

template <class Program>
concept gathers = requires(const Program& program) { program.gather; };

template <class Program>
concept scatters = requires(const Program& program) { program.scatter; };

template <class F>
decltype(auto) as_function(const F& function) {
    if constexpr (functor<F>)
        return (function);
    else
        return vex::make_function(std::cref(function));
}

// nvcc finds such requirements unmet if they are written in a member function.
template <class Program, class Values, class... Total>
concept applies_without_step = requires(Program& program, Values& values, const Total&... total) {
    as_function(program.apply)(&values, total...);
};

template <class Program>
struct total_of {
    using type = char;
};

template <gathers Program>
struct total_of<Program> {
    using type = std::remove_cvref_t<decltype(Program::identity)>;
};

template <gathers Program>
    requires functor<decltype(Program::combine)>
struct total_of<Program> {
    using type = typename device_function_t<decltype(Program::combine)>::value_type;
};

} // namespace detail

/// It refers to the graph and to the vertices' values, which must outlive it. No vertex is active at first.
template <class Program, class Graph, class Vertex>
class gas_engine {
public:
    gas_engine(Program program, Graph& on, vector<Vertex>& values)
        : program_(std::move(program)), graph_(on), values_(values), active_(on, {}), waking_(on, {}) {
        if (values.size() != on.vertices())
            throw error("gas_engine: the graph has " + std::to_string(on.vertices()) +
                        " vertices but there are " + std::to_string(values.size()) +
                        " values; the sizes must match");
    }

    /// Makes the given vertices the only active ones.
    void activate(const vertex_subset& vertices) {
        if (vertices.parent().structure() != graph_.structure())
            throw error("gas_engine: the vertices to activate are of another graph");
        active_ = vertices;
    }
    void activate(std::size_t begin, std::size_t end) { active_ = vertex_subset::range(graph_, begin, end); }
    /// Makes every vertex active.
    void activate_all() { active_ = vertex_subset::all(graph_); }

    /// The vertices that the next step works on.
    const vertex_subset& active() const { return active_; }

    /// How many steps have ended. It is the number, from 0, of the step in progress.
    std::size_t steps() const { return steps_; }

    /// Steps until no vertex is active.
    void run() {
        while (!active_.empty())
            step();
    }

    /// Runs the four phases below, which can also be called by hand.
    void step() {
        gather();
        apply();
        scatter();
        advance();
    }

    /// Folds the active vertices' in-edges into their totals. If it is skipped, those are the identity.
    void gather() {
        if constexpr (detail::gathers<Program>) {
            vex::gather_edges(active_, contribution(), totals_, program_.identity, program_.combine);
            has_totals_ = true;
        }
    }

    /// Updates the active vertices.
    void apply() {
        if constexpr (!detail::gathers<Program>)
            apply_with();
        else if (has_totals_)
            apply_with(totals_);
        else
            apply_with(typename detail::total_of<Program>::type(program_.identity));
    }

    /// Updates the out-edges of the waking vertices.
    void scatter() {
        if constexpr (detail::scatters<Program>)
            vex::scatter_edges(waking_edges(),
                               detail::as_function(program_.scatter)(at_source(values_), at_target(values_),
                                                                     graph_.values()),
                               graph_.values());
    }

    /// Ends the step: the targets of the waking vertices' out-edges become the active ones.
    void advance() {
        active_ = waking_edges().targets();
        set_waking({graph_, {}});
        has_totals_ = false;
        ++steps_;
    }

private:
    auto contribution() const {
        const auto& of_edge = detail::as_function(program_.gather);
        if constexpr (requires { of_edge(at_target(values_), at_source(values_)); })
            return of_edge(at_target(values_), at_source(values_));
        else
            return of_edge(at_target(values_), at_source(values_), graph_.values());
    }

    template <class... Total>
    void apply_with(const Total&... total) {
        if constexpr (detail::applies_without_step<Program, vector<Vertex>, Total...>)
            set_waking(vex::vertex_filter(active_, detail::as_function(program_.apply)(&values_, total...)));
        else
            set_waking(
                vex::vertex_filter(active_, detail::as_function(program_.apply)(&values_, total..., steps_)));
    }

    void set_waking(vertex_subset vertices) {
        waking_ = std::move(vertices);
        waking_edges_.reset();
    }

    const edge_set& waking_edges() {
        if (!waking_edges_) waking_edges_ = out_edges(waking_);
        return *waking_edges_;
    }

    Program program_;
    Graph& graph_;
    vector<Vertex>& values_;
    vector<typename detail::total_of<Program>::type> totals_;
    bool has_totals_ = false;
    vertex_subset active_;
    vertex_subset waking_; ///< those for which apply has said so in this step
    std::optional<edge_set> waking_edges_;
    std::size_t steps_ = 0;
};

} // namespace vex
