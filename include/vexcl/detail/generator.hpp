// VexCL's kernel generator: run any generic code on symbolic values, and it is recorded as device code.
#pragma once

#include <vexil/compiled/algorithms/recorded_kernel.hpp>
#include <vexil/element_index.hpp>
#include <vexil/lambda.hpp>

#include <array>
#include <ostream>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace vex {

/// Its name in the recorded text.
template <class T>
std::ostream& operator<<(std::ostream& out, const symbolic<T>& value) {
    return out << detail::variable_of(detail::symbol_access::read(value)).name;
}

namespace detail {

/// A generic functor that is given, and gives, the types of a signature.
template <class Signature, class F>
struct with_signature;

template <class Result, class... Parameters, class F>
struct with_signature<Result(Parameters...), F> {
    template <class... A>
        requires(sizeof...(A) == sizeof...(Parameters)) &&
                (expression_of<A, std::remove_cvref_t<Parameters>> && ...)
    symbolic<Result> operator()(const A&... arguments) const {
        return call(arguments...);
    }

    symbolic<Result> call(symbolic<std::remove_cvref_t<Parameters>>... items) const {
        return functor(items...);
    }

    mutable F functor;
};

template <class Signature, class F>
struct generated_function;

template <class Result, class... Parameters, class F>
struct generated_function<Result(Parameters...), F>
    : lambda_function<with_signature<Result(Parameters...), F>> {
    using value_type = Result;
    using generated_function::lambda_function::lambda_function;
};

} // namespace detail

namespace generator {

using vex::symbolic;

/// From now on, this thread's operations on symbolic values go to the stream, except in a lambda.
inline void set_recorder(std::ostream& out) {
    detail::set_recorder(out);
}

/// The stream that set_recorder was given.
inline std::ostream& get_recorder() {
    return detail::recorder_stream();
}

/// The position of the item that a recorded kernel works on.
inline const detail::position index() {
    return element_index();
}

/// Runs the recorded steps once for each item of its vectors.
class kernel {
public:
    kernel(const std::vector<backend::command_queue>& queues, const std::string& name)
        : code_(queues, name) {}

    /// Makes a symbolic value the next parameter.
    template <class T>
    void add_param(const symbolic<T>& parameter) {
        code_.add_parameter(detail::symbol_access::read(parameter));
    }

    /// Makes the kernel from the recorded text.
    void build(const std::string& body) { code_.build(body); }

    /// Binds the next parameter to a vector or a number.
    template <expression_or_scalar E>
    void push_arg(const E& argument) {
        code_.push(detail::lower_operand(argument));
    }

    /// One value for each device.
    template <detail::device_value T>
    void push_arg(const std::vector<T>& values) {
        code_.push_for_each_device(detail::type_of<T>(), std::as_bytes(std::span(values)));
    }

    /// Queues a launch with the pushed arguments, then these.
    template <class... Arguments>
    void operator()(const Arguments&... arguments) {
        (push_arg(arguments), ...);
        code_.launch();
    }

private:
    detail::recorded_kernel code_;
};

/// Another name for `kernel`.
using Kernel = kernel;

/// A kernel of the recorded text, with these parameters.
template <class... T>
kernel build_kernel(const std::vector<backend::command_queue>& queues, const std::string& name,
                    const std::string& body, const symbolic<T>&... parameters) {
    kernel built(queues, name);
    (built.add_param(parameters), ...);
    built.build(body);
    return built;
}

/// The body for a user function whose parameters are prm1, prm2...
template <class Result, class... T>
std::string make_function(const std::string& body, const symbolic<Result>& result,
                          const symbolic<T>&... parameters) {
    const std::array<detail::symbol, sizeof...(T)> named{detail::symbol_access::read(parameters)...};
    return detail::recorded_body(body, detail::symbol_access::read(result), named);
}

/// A function of a generic functor or a Boost.Phoenix lambda, for expressions and primitives.
template <class Signature, class F>
auto make_function(F functor) {
    return detail::generated_function<Signature, F>(detail::with_signature<Signature, F>{std::move(functor)});
}

} // namespace generator
} // namespace vex
