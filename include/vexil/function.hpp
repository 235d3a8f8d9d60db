// User functions: device C with OpenCL's names for types and built-ins, called from expressions.
#pragma once

#include <vexil/backend/source_generator.hpp>
#include <vexil/expression.hpp>

#include <boost/preprocessor/punctuation/comma_if.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/seq/for_each_i.hpp>
#include <boost/preprocessor/seq/variadic_seq_to_seq.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/tuple/elem.hpp>

#include <string>
#include <vector>

namespace vex {

namespace detail {

template <class Function>
struct call_operation {
    static constexpr bool is_lvalue = false;

    static expr describe(const type_ref& result, std::vector<expr> arguments) {
        return make_call(Function::description(), result, std::move(arguments));
    }
};

} // namespace detail

template <class Self, class Signature>
struct UserFunction;

/// The base of every user function. `Self` gives static `name()` and `body()`, and may hide the defaults.
template <class Self, class Result, class... Parameters>
struct UserFunction<Self, Result(Parameters...)> {
    using value_type = Result;
    using signature = Result(Parameters...);

    static std::string preamble() { return {}; }
    static std::vector<detail::function_info::dependency> dependencies() { return {}; }
    static detail::operator_facts facts() { return {}; }

    /// With none, the parameters are prm1, prm2...
    static std::vector<std::string> parameter_names() { return {}; }

    template <class... Arguments>
        requires(sizeof...(Arguments) == sizeof...(Parameters) &&
                 (detail::expression_of<Arguments, std::remove_cvref_t<Parameters>> && ...))
    decltype(auto) operator()(const Arguments&... arguments) const {
        return detail::apply_to<detail::storable_t<Result>, detail::call_operation<Self>>(arguments...);
    }

    /// Writes the function into a kernel of your own.
    static void define(backend::source_generator& source,
                       const std::string& name = Self::description()->name) {
        source.define(Self::description(), name);
    }

    static const detail::function_ref& description() {
        static const detail::immortal<detail::function_ref> function{
            detail::make_function({.name = Self::name(),
                                   .result = detail::type_of<Result>(),
                                   .parameters = detail::name_parameters({detail::type_of<Parameters>()...},
                                                                         Self::parameter_names()),
                                   .body = Self::body(),
                                   .preamble = Self::preamble(),
                                   .dependencies = Self::dependencies(),
                                   .facts = Self::facts()})};
        return *function;
    }
};

namespace detail {

template <class F>
concept bare_function = requires { F::description(); };

template <class F>
concept dual_functor = bare_function<std::remove_cvref_t<decltype(F::device)>>;

template <class F>
struct device_function {
    using type = F;
};

template <dual_functor F>
struct device_function<F> {
    using type = std::remove_cvref_t<decltype(F::device)>;
};

} // namespace detail

/// A VEX_FUNCTION, or an object that has one as its member `device`. Only its type reaches the device.
template <class F>
concept functor =
    detail::bare_function<std::remove_cvref_t<F>> || detail::dual_functor<std::remove_cvref_t<F>>;

namespace detail {

template <functor F>
using device_function_t = typename device_function<std::remove_cvref_t<F>>::type;

template <functor F>
const function_ref& function_of() {
    return device_function_t<F>::description();
}

template <class Signature, class Result, class... Arguments>
inline constexpr bool fits_signature = false;

template <class R, class... Parameters, class Result, class... Arguments>
    requires(sizeof...(Parameters) == sizeof...(Arguments))
inline constexpr bool fits_signature<R(Parameters...), Result, Arguments...> =
    converts_to<R, Result> && (converts_to<Arguments, std::remove_cvref_t<Parameters>> && ...);

} // namespace detail

/// A functor that makes one `T` of two. Primitives need it to be associative.
template <class F, class T>
concept operator_on =
    functor<F> && detail::fits_signature<typename detail::device_function_t<F>::signature, T, T, T>;

} // namespace vex

#define VEXIL_DETAIL_TYPE(r, data, i, parameter) BOOST_PP_COMMA_IF(i) BOOST_PP_TUPLE_ELEM(2, 0, parameter)
#define VEXIL_DETAIL_NAME(r, data, i, parameter) BOOST_PP_STRINGIZE(BOOST_PP_TUPLE_ELEM(2, 1, parameter)),
#define VEXIL_DETAIL_HOST_PARAMETER(r, data, i, parameter) \
    BOOST_PP_COMMA_IF(i)                                   \
    [[maybe_unused]] BOOST_PP_TUPLE_ELEM(2, 0, parameter) BOOST_PP_TUPLE_ELEM(2, 1, parameter)
#define VEXIL_DETAIL_DEPENDENCY(r, data, name) \
    {BOOST_PP_STRINGIZE(name), ::vex::detail::function_of<decltype(name)>()},
#define VEXIL_DETAIL_EACH_PARAMETER(macro, parameters) \
    BOOST_PP_SEQ_FOR_EACH_I(macro, ~, BOOST_PP_VARIADIC_SEQ_TO_SEQ(parameters))

// The user-provided constructor lets the object be a const member, and go unused without a warning.
#define VEXIL_DETAIL_FUNCTION(result, function, parameters, text, ...)                              \
    struct vex_function_##function                                                                  \
        : ::vex::UserFunction<vex_function_##function,                                              \
                              result(VEXIL_DETAIL_EACH_PARAMETER(VEXIL_DETAIL_TYPE, parameters))> { \
        vex_function_##function() noexcept {}                                                       \
        static std::string name() {                                                                 \
            return #function;                                                                       \
        }                                                                                           \
        static std::string body() {                                                                 \
            return text;                                                                            \
        }                                                                                           \
        static std::vector<std::string> parameter_names() {                                         \
            return {VEXIL_DETAIL_EACH_PARAMETER(VEXIL_DETAIL_NAME, parameters)};                    \
        }                                                                                           \
        static std::vector<::vex::detail::function_info::dependency> dependencies() {               \
            return {__VA_ARGS__};                                                                   \
        }                                                                                           \
    } const function

#define VEX_STRINGIZE_SOURCE(...) #__VA_ARGS__

/// `VEX_FUNCTION(float, area, (float, w)(float, h), return w * h;);` at namespace, class or block scope.
#define VEX_FUNCTION(result, name, parameters, ...) \
    VEXIL_DETAIL_FUNCTION(result, name, parameters, VEX_STRINGIZE_SOURCE(__VA_ARGS__), )

/// The body is a string.
#define VEX_FUNCTION_S(result, name, parameters, body) VEXIL_DETAIL_FUNCTION(result, name, parameters, body, )

/// The body calls other user functions, which are listed as `(f)(g)`.
#define VEX_FUNCTION_D(result, name, parameters, dependencies, ...) \
    VEX_FUNCTION_SD(result, name, parameters, dependencies, VEX_STRINGIZE_SOURCE(__VA_ARGS__))

#define VEX_FUNCTION_SD(result, name, parameters, dependencies, body) \
    VEXIL_DETAIL_FUNCTION(result, name, parameters, body,             \
                          BOOST_PP_SEQ_FOR_EACH(VEXIL_DETAIL_DEPENDENCY, ~, dependencies))

#define VEX_FUNCTION_DS VEX_FUNCTION_SD

/// Inside a struct: the member `device`, and a host `operator()`, from one body.
#define VEX_DUAL_FUNCTOR(result, parameters, ...)                                                   \
    VEX_FUNCTION(result, device, parameters, __VA_ARGS__);                                          \
    result operator()(VEXIL_DETAIL_EACH_PARAMETER(VEXIL_DETAIL_HOST_PARAMETER, parameters)) const { \
        __VA_ARGS__                                                                                 \
    }
