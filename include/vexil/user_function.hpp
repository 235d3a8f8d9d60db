// What a user function is, whether a macro declares it or it is written by hand.
#pragma once

#include <vexil/backend/source_generator.hpp>
#include <vexil/expression.hpp>

#include <string>
#include <utility>
#include <vector>

/// It is in no namespace, since GCC would leave that one out of the type's name.
template <class Function>
const char* vexil_detail_instance_for() {
    return __PRETTY_FUNCTION__;
}

namespace vex {

namespace detail {

template <class Function>
struct call_operation {
    static constexpr bool is_lvalue = false;

    static expr describe(const type_ref& result, std::vector<expr> arguments) {
        function_ref function = Function::description();
        for (std::size_t i = 0; function->widens_with_zeros && i < arguments.size(); ++i)
            if (arguments[i]->type->size <= 4) function = with_narrow_parameter(function, i);
        return make_call(function, result, std::move(arguments));
    }
};

/// Functions that cannot be called from within an expression's kernel specialise it.
template <class Result, class... Parameters>
struct caller {
    template <class Function, class... Arguments>
    static decltype(auto) call(const Arguments&... arguments) {
        return detail::apply_to<storable_t<computed_t<Result>>, call_operation<Function>>(arguments...);
    }
};

/// The type of the arguments that a parameter takes.
template <class Parameter>
struct argument_for {
    using type = Parameter;
};

template <class T>
struct argument_for<global_ptr<T>> {
    using type = T*;
};

template <class T>
struct argument_for<constant_ptr<T>> {
    using type = const T*;
};

template <class E, class Parameter>
concept argument_of = expression_of<E, std::remove_cvref_t<Parameter>> ||
                      expression_of<E, typename argument_for<std::remove_cvref_t<Parameter>>::type>;

struct inherited_define {};

/// Its own `define` hides those of its base.
template <class F>
concept defines_itself = !requires { F::body(); } || !requires { F::define(inherited_define{}); };

} // namespace detail

template <class Self, class Signature>
struct UserFunction;

/// The base of every user function. `Self` gives a static `body()`, or else a static `define` that writes the
/// whole function, and may hide the defaults.
template <class Self, class Result, class... Parameters>
struct UserFunction<Self, Result(Parameters...)> {
    using value_type = Result;
    using signature = Result(Parameters...); ///< as it was given

    /// Its name in device code and in errors.
    static std::string name() { return "user_function"; }
    /// Device code that goes before it.
    static std::string preamble() { return {}; }
    /// @private
    static std::vector<detail::function_info::dependency> dependencies() { return {}; }
    /// @private
    static detail::operator_facts facts() { return {}; }

    /// With none, the parameters are prm1, prm2...
    static std::vector<std::string> parameter_names() { return {}; }

    // The macros give these: the types of the signature as they are written, and the file and line.
    /// @private
    static std::vector<std::string> type_spellings() { return {}; }
    /// @private
    static std::string declared_at() { return {}; }

    /// An expression that calls the function for each item.
    template <class... Arguments>
        requires(sizeof...(Arguments) == sizeof...(Parameters) &&
                 (detail::argument_of<Arguments, Parameters> && ...))
    decltype(auto) operator()(const Arguments&... arguments) const {
        return detail::caller<Result, Parameters...>::template call<Self>(arguments...);
    }

    /// Writes the function into a kernel of your own.
    static void define(backend::source_generator& source, const std::string& symbol = Self::name()) {
        if constexpr (requires { Self::body(); })
            source.define(from_body(), symbol);
        else
            source.define(Self::description(), symbol);
    }
    /// @private
    static void define(detail::inherited_define) {}

    /// @private
    static const detail::function_ref& description() {
        if constexpr (detail::defines_itself<Self>) {
            static const detail::immortal<detail::function_ref> function{
                detail::make_written_function(outline({}, write))};
            return *function;
        } else {
            return from_body();
        }
    }

private:
    static const detail::function_ref& from_body() {
        static const detail::immortal<detail::function_ref> function{detail::make_function(
            detail::with_signature_aliases(outline(Self::body(), nullptr), Self::type_spellings()))};
        return *function;
    }

    static void write(backend::source_generator& source, const std::string& symbol) {
        if constexpr (requires { Self::define(source, symbol); })
            Self::define(source, symbol);
        else
            Self::define(source);
    }

    static detail::function_info outline(std::string text, decltype(detail::function_info::write) writer) {
        return {.name = Self::name(),
                .result = detail::computed_type(detail::type_of<Result>()),
                .parameters = detail::name_parameters(
                    {detail::computed_type(detail::type_of<Parameters>())...}, Self::parameter_names()),
                .body = std::move(text),
                .preamble = Self::preamble(),
                .dependencies = Self::dependencies(),
                .facts = Self::facts(),
                .written_by = detail::author_of(vexil_detail_instance_for<Self>()),
                .declared_at = Self::declared_at(),
                .write = writer};
    }
};

namespace detail {

template <class F>
concept bare_function = requires { F::description(); };

// Through bare_function, clang 22 would give the answer for F itself.
template <class F>
concept dual_functor = requires { std::remove_cvref_t<decltype(F::device)>::description(); };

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

} // namespace vex
