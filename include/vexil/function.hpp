// User functions: device C with OpenCL's names for types and built-ins, called from expressions.
#pragma once

#include <vexil/detail/preprocessor.hpp>
#include <vexil/lambda.hpp>
#include <vexil/user_function.hpp>

#include <string>
#include <vector>

#define VEXIL_DETAIL_TYPE(r, data, i, parameter) BOOST_PP_COMMA_IF(i) BOOST_PP_TUPLE_ELEM(2, 0, parameter)
#define VEXIL_DETAIL_NAME(r, data, i, parameter) BOOST_PP_STRINGIZE(BOOST_PP_TUPLE_ELEM(2, 1, parameter)),
#define VEXIL_DETAIL_SPELLING(r, data, i, parameter) BOOST_PP_STRINGIZE(BOOST_PP_TUPLE_ELEM(2, 0, parameter)),
#define VEXIL_DETAIL_HOST_PARAMETER(r, data, i, parameter) \
    BOOST_PP_COMMA_IF(i)                                   \
    [[maybe_unused]] BOOST_PP_TUPLE_ELEM(2, 0, parameter) BOOST_PP_TUPLE_ELEM(2, 1, parameter)

// Unlike decltype, __typeof__ takes a type as well as an object.
#define VEXIL_DETAIL_DEPENDENCY(r, data, name) \
    {BOOST_PP_STRINGIZE(name), ::vex::detail::function_of<__typeof__(name)>()},

#define VEXIL_DETAIL_EACH_PARAMETER(macro, parameters) \
    BOOST_PP_SEQ_FOR_EACH_I(macro, ~, BOOST_PP_VARIADIC_SEQ_TO_SEQ(parameters))

#define VEXIL_DETAIL_DECLARED_HERE                        \
    static std::string declared_at() {                    \
        return __FILE__ ":" BOOST_PP_STRINGIZE(__LINE__); \
    }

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
        static std::vector<std::string> type_spellings() {                                          \
            return {#result, VEXIL_DETAIL_EACH_PARAMETER(VEXIL_DETAIL_SPELLING, parameters)};       \
        }                                                                                           \
        VEXIL_DETAIL_DECLARED_HERE                                                                  \
        static std::vector<::vex::detail::function_info::dependency> dependencies() {               \
            return ::vex::detail::name_dependencies({__VA_ARGS__});                                 \
        }                                                                                           \
    } const function

#define VEXIL_DETAIL_OLDER_FUNCTION(type, function, before, text, ...) \
    struct type : ::vex::UserFunction<type, __VA_ARGS__> {             \
        type() noexcept {}                                             \
        static std::string name() {                                    \
            return #function;                                          \
        }                                                              \
        static std::string preamble() {                                \
            return before;                                             \
        }                                                              \
        static std::string body() {                                    \
            return text;                                               \
        }                                                              \
        VEXIL_DETAIL_DECLARED_HERE                                     \
    }

/// Its arguments, as a string.
#define VEX_STRINGIZE_SOURCE(...) #__VA_ARGS__

/// `VEX_FUNCTION(float, area, (float, w)(float, h), return w * h;);` at namespace, class or block scope.
#define VEX_FUNCTION(result, name, parameters, ...) \
    VEXIL_DETAIL_FUNCTION(result, name, parameters, VEX_STRINGIZE_SOURCE(__VA_ARGS__), )

/// The body is a string.
#define VEX_FUNCTION_S(result, name, parameters, body) VEXIL_DETAIL_FUNCTION(result, name, parameters, body, )

/// The body calls other user functions, which are listed as `(f)(g)`: objects, or their types.
#define VEX_FUNCTION_D(result, name, parameters, dependencies, ...) \
    VEX_FUNCTION_SD(result, name, parameters, dependencies, VEX_STRINGIZE_SOURCE(__VA_ARGS__))

/// The same, with the body as a string.
#define VEX_FUNCTION_SD(result, name, parameters, dependencies, body) \
    VEXIL_DETAIL_FUNCTION(result, name, parameters, body,             \
                          BOOST_PP_SEQ_FOR_EACH(VEXIL_DETAIL_DEPENDENCY, ~, dependencies))

/// Another name for VEX_FUNCTION_SD.
#define VEX_FUNCTION_DS VEX_FUNCTION_SD

/// The older style: `VEX_FUNCTION_V1(area, float(float, float), "return prm1 * prm2;");`
#define VEX_FUNCTION_V1(name, signature, body) VEX_FUNCTION_V1_WITH_PREAMBLE(name, signature, "", body)

/// The preamble is text that goes before the function.
#define VEX_FUNCTION_V1_WITH_PREAMBLE(name, signature, preamble, body) \
    VEXIL_DETAIL_OLDER_FUNCTION(vex_function_##name, name, preamble, body, signature) const name

/// Declares only the type, which goes by both `name` and `vex_function_name`.
#define VEX_FUNCTION_V1_TYPE(name, signature, preamble, body) \
    struct name;                                              \
    using vex_function_##name [[maybe_unused]] = struct name; \
    VEXIL_DETAIL_OLDER_FUNCTION(name, name, preamble, body, signature)

/// Inside a struct: the member `device`, and a host `operator()`, from one body.
#define VEX_DUAL_FUNCTOR(result, parameters, ...)                                                   \
    VEX_FUNCTION(result, device, parameters, __VA_ARGS__);                                          \
    result operator()(VEXIL_DETAIL_EACH_PARAMETER(VEXIL_DETAIL_HOST_PARAMETER, parameters)) const { \
        __VA_ARGS__                                                                                 \
    }
