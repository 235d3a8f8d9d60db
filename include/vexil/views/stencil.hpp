// Expressions in which each item depends on its neighbours. Beyond either end of a vector, that end repeats.
#pragma once

#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/error.hpp>
#include <vexil/expression.hpp>
#include <vexil/function.hpp>
#include <vexil/operators.hpp>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

namespace vex {

namespace detail {

/// `Rule` is one of the two that follow.
template <class Rule, class Source>
struct stencil_node : node_base {
    using value_type = typename Rule::value_type;
    static constexpr std::size_t components = Source::components;

    static const expr& structure() {
        static const immortal<expr> description{Rule::describe()};
        return *description;
    }

    void collect(const collector& into) const {
        add_stencil_operands(into, type_of<value_type>(), lower_component(source, into.component),
                             rule.around(), rule.weights());
    }

    Rule rule;
    Source source;
};

/// Items and weights promote as they do in a product.
template <class Weight, class Item>
struct weighted_rule {
    using value_type = std::conditional_t<operator_applies<"*", scalar<Weight>, scalar<Item>>,
                                          operator_rule<text_type<"*">, Weight, Item>,
                                          spelled_operator<"*", Weight>>::result;

    static expr describe() { return stencil_structure(type_of<value_type>(), type_of<Weight>()); }
    window around() const { return weights()->around; }
    const stencil_weights* weights() const {
        if (!shared) throw error("stencil: it has been moved from, and has no weights");
        return shared.get();
    }

    std::shared_ptr<const stencil_weights> shared;
};

template <class T, unsigned Width, unsigned Center, class Impl>
struct function_rule {
    using value_type = T;

    static expr describe() {
        const function_ref function = make_function({.name = "stencil_operator",
                                                     .result = type_of<T>(),
                                                     .parameters = {{type_of<regstr_ptr<const T>>(), "X"}},
                                                     .body = Impl::body(),
                                                     .written_by = author::user,
                                                     .declared_at = declared_at()});
        return stencil_structure(type_of<T>(), nullptr, function);
    }
    static std::string declared_at() {
        if constexpr (requires { Impl::declared_at(); }) return Impl::declared_at();
        return {};
    }
    static window around() { return {Width, Center}; }
    static const stencil_weights* weights() { return nullptr; }
};

template <class Rule, class E>
const stencil_node<Rule, node_t<const E&>> apply_rule(const Rule& rule, const E& source) {
    return {{}, rule, as_node(source)};
}

} // namespace detail

/// Item i of `x * s`, or of `s * x`, is the sum over k of `weights[k] * x[i + k - center]`. The stencil must
/// be made on the queues of `x`.
template <class T>
class stencil {
    static_assert(detail::numeric<T>, "the weights of a stencil must be numbers or vector types");

    using queues = std::vector<backend::command_queue>;

public:
    using value_type = T;

    stencil(const queues& on, const std::vector<T>& weights, std::size_t center)
        : weights_(std::make_shared<detail::stencil_weights>(on, detail::type_of<T>(), weights.data(),
                                                             weights.size(), center)) {}

    stencil(const queues& on, std::initializer_list<T> weights, std::size_t center)
        : stencil(on, std::vector<T>(weights), center) {}

    template <class Iterator>
    stencil(const queues& on, Iterator begin, Iterator end, std::size_t center)
        : stencil(on, std::vector<T>(begin, end), center) {}

    template <expression E>
        requires detail::expression_of<E, T>
    friend decltype(auto) operator*(const E& source, const stencil& weights) {
        return detail::apply_rule(detail::weighted_rule<T, detail::value_t<const E&>>{weights.weights_},
                                  source);
    }

    template <expression E>
        requires detail::expression_of<E, T>
    friend decltype(auto) operator*(const stencil& weights, const E& source) {
        return source * weights;
    }

private:
    std::shared_ptr<const detail::stencil_weights> weights_;
};

/// `Impl::body()` is device code that returns a `T`, given `X[-Center]` to `X[Width - Center - 1]`. `X[0]` is
/// the current item.
template <class T, unsigned Width, unsigned Center, class Impl>
class StencilOperator {
    static_assert(Center < Width, "the center of a stencil must lie within its width");

public:
    using value_type = T;

    /// It holds no data, so it serves any queues.
    // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): VexCL programs construct it
    StencilOperator(const std::vector<backend::command_queue>& = {}) {}

    /// An expression that applies the operator at each item.
    template <expression E>
        requires detail::expression_of<E, T>
    decltype(auto) operator()(const E& source) const {
        return detail::apply_rule(detail::function_rule<T, Width, Center, Impl>(), source);
    }
};

} // namespace vex

/// Declares the type `name`, which is constructed from a list of queues.
#define VEX_STENCIL_OPERATOR_TYPE(name, type, width, center, text)      \
    struct name : ::vex::StencilOperator<type, width, center, name> {   \
        name(const std::vector<::vex::backend::command_queue>& = {}) {} \
        VEXIL_DETAIL_DECLARED_HERE                                      \
        static std::string body() {                                     \
            return text;                                                \
        }                                                               \
    }

/// `VEX_STENCIL_OPERATOR(slope, float, 3, 1, "return X[1] - X[-1];", queues);`, and then `y = slope(x)`.
#define VEX_STENCIL_OPERATOR(name, type, width, center, text, queues) \
    VEX_STENCIL_OPERATOR_TYPE(vex_stencil_##name, type, width, center, text) const name(queues)
