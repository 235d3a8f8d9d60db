// Device code as a generic lambda. Each use calls it once, on symbolic values: its steps find the kernel, and
// the numbers and vectors that it takes from the host become arguments.
#pragma once

#include <vexil/detail/tuples.hpp>
#include <vexil/symbolic.hpp>
#include <vexil/user_function.hpp>

#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

namespace vex {

namespace detail {

/// What a lambda is given for a parameter of type T.
template <class T>
struct lambda_argument {
    explicit lambda_argument(trace& steps) : item(symbol_access::make<T>(steps.parameter(type_of<T>()))) {}

    const symbolic<T>& get() const { return item; }
    void finish(trace&) const {}

    symbolic<T> item;
};

/// For the address of an item it is a plain pointer, through which it may store.
template <class T>
struct lambda_argument<T*> {
    using item_type = std::remove_const_t<T>;

    explicit lambda_argument(trace& steps)
        : loaded(steps.parameter(type_of<T*>())), item(symbol_access::make<item_type>(loaded)) {}

    std::conditional_t<std::is_const_v<T>, const symbolic<item_type>*, symbolic<item_type>*> get() {
        return &item;
    }
    void finish(trace& steps) const { steps.store(loaded, symbol_access::read(item)); }

    symbol loaded;
    symbolic<item_type> item;
};

template <class F, class... Parameters>
using lambda_result_t =
    decltype(std::declval<const F&>()(std::declval<lambda_argument<Parameters>&>().get()...));

template <class F, class... Parameters>
concept generic_lambda = std::is_class_v<F> && !functor<F> && !expression<F> &&
                         requires { typename lambda_result_t<F, Parameters...>; };

// These two kinds are let in to be told what is wrong with them.

template <class F, class... Parameters>
concept host_lambda = requires { &F::operator(); } && std::is_invocable_v<F&, Parameters...> && !functor<F> &&
                      (!std::is_copy_assignable_v<F> || requires(const F& closure) { +closure; });

template <class F, class... Parameters>
concept mutable_lambda =
    std::is_class_v<F> && !functor<F> && !expression<F> &&
    requires(F& closure, lambda_argument<Parameters>&... each) { closure(each.get()...); };

template <class F, class... Parameters>
concept lambda_on =
    generic_lambda<F, Parameters...> || host_lambda<F, Parameters...> || mutable_lambda<F, Parameters...>;

/// Whether the lambda can be traced. If not, there is one error that says why.
template <class F, class... Parameters>
constexpr bool is_traceable() {
    if constexpr (generic_lambda<F, Parameters...>) {
        using result = lambda_result_t<F, Parameters...>;
        constexpr bool only_stores = std::is_void_v<result> && (std::is_pointer_v<Parameters> || ...);
        static_assert(expression_or_scalar<result> || only_stores,
                      "a lambda for the device must return a value that the device knows");
        return expression_or_scalar<result> || only_stores;
    } else {
        static_assert(
            sizeof(F) == 0,
            "a lambda for the device takes one `auto` parameter for each argument, and is not mutable");
        return false;
    }
}

/// What it returns; or 0, if it only stores.
template <class F, class... Arguments>
decltype(auto) result_of_call(const F& lambda, const Arguments&... arguments) {
    if constexpr (std::is_void_v<decltype(lambda(arguments...))>) {
        lambda(arguments...);
        return literal_zero();
    } else {
        return lambda(arguments...);
    }
}

template <class F, class... Parameters>
using lambda_value_t = value_t<std::conditional_t<std::is_void_v<lambda_result_t<F, Parameters...>>, int,
                                                  lambda_result_t<F, Parameters...>>>;

template <class Result, class... Parameters, class F>
callable trace_lambda(const F& lambda) {
    trace steps;
    // Braces, since they make the arguments in order.
    std::tuple<lambda_argument<Parameters>...> arguments{lambda_argument<Parameters>(steps)...};
    const auto call = [&](lambda_argument<Parameters>&... each) {
        const symbol result = detail::symbol_of<Result>(detail::result_of_call(lambda, each.get()...));
        (each.finish(steps), ...);
        return result;
    };
    return steps.finish(std::apply(call, arguments), std::is_empty_v<F>);
}

template <class Operand>
void add_operand(call_operands& call, const Operand& operand) {
    if constexpr (std::same_as<Operand, queue_list>)
        call.spare = operand;
    else if constexpr (std::same_as<Operand, term>)
        call.terms.push_back(operand);
    else if constexpr (columns<const Operand>)
        call.terms.push_back(detail::lower_columns(detail::as_columns(operand)));
}

/// A functor or a lambda, for a primitive. The operands are the call's outputs, and enough of its inputs to
/// tell its devices.
template <class Result, class... Parameters, class F, class... Operands>
callable callable_of(const F& function, [[maybe_unused]] const Operands&... operands) {
    if constexpr (functor<F>) {
        return function_of<F>();
    } else if constexpr (is_traceable<F, Parameters...>()) {
        constexpr bool converts = expression_of<lambda_result_t<F, Parameters...>, Result>;
        static_assert(converts, "the lambda's result does not convert to the type that this call needs");
        callable traced;
        if constexpr (converts) traced = detail::trace_lambda<Result, Parameters...>(function);
        if (!traced.captures.structure) return traced;

        call_operands call;
        call.terms.reserve(sizeof...(operands));
        (detail::add_operand(call, operands), ...);
        prepare_captures(traced, call);
        return traced;
    } else {
        return {};
    }
}

template <class T, class F, class... Operands>
callable operator_of(const F& op, const Operands&... operands) {
    return detail::callable_of<computed_t<T>, computed_t<T>, computed_t<T>>(op, operands...);
}

struct traced_lambda : leaf<node_kind::lambda, int> {
    void collect(const collector& into) const { add_lambda(into, traced); }

    std::shared_ptr<const callable> traced;
};

template <class Value, class Item>
void takes_address(const node<Value, address_operation, Item>&);

template <class E>
concept item_or_its_address =
    !std::is_pointer_v<value_t<E>> || requires(node_t<E> argument) { detail::takes_address(argument); };

} // namespace detail

/// A functor or a generic lambda that makes one `T` of two. Primitives need it to be associative.
template <class F, class T>
concept operator_on =
    (functor<F> && detail::fits_signature<typename detail::device_function_t<F>::signature, T, T, T>) ||
    detail::lambda_on<F, T, T>;

/// What make_function returns. It keeps a copy of the lambda.
template <class F>
class lambda_function {
public:
    explicit lambda_function(F lambda) : lambda_(std::move(lambda)) {}

    /// The lambda sees each item of an argument as a symbolic value, and each of `&x` as a pointer to one.
    template <expression_or_scalar... Arguments>
        requires detail::lambda_on<F, detail::value_t<const Arguments&>...>
    decltype(auto) operator()(const Arguments&... arguments) const {
        using namespace detail;
        static_assert((item_or_its_address<const Arguments&> && ...),
                      "a lambda takes no pointer to a whole vector; capture the vector, and index it");
        if constexpr ((is_symbol<node_t<const Arguments&>> || ...)) {
            return on_symbols(symbolic<value_t<const Arguments&>>(arguments)...);
        } else if constexpr (is_traceable<F, value_t<const Arguments&>...>()) {
            using result = lambda_value_t<F, value_t<const Arguments&>...>;
            const traced_lambda leaf{
                {}, std::make_shared<callable>(trace_lambda<result, value_t<const Arguments&>...>(lambda_))};
            return apply_to<result, operation<node_kind::applied>>(leaf, arguments...);
        }
    }

private:
    template <class... T>
    auto on_symbols(const symbolic<T>&... items) const {
        return symbolic<detail::value_t<detail::lambda_result_t<F, T...>>>(lambda_(items...));
    }

    [[no_unique_address]] F lambda_;
};

/// A function for expressions: `y = make_function([k](auto a) { return k * a.mass; })(particles)`.
template <class F>
lambda_function<F> make_function(F lambda) {
    return lambda_function<F>(std::move(lambda));
}

} // namespace vex
