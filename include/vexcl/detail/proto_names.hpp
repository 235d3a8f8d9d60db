// VexCL stands on Boost.Proto, and programs that reach into it name a little of both. These names let them
// compile. Proto's own hide those that arrive by a using-directive, so a program may include it too.
#pragma once

#include <vexcl/detail/return_type.hpp>
#include <vexil/backend.hpp>
#include <vexil/eval.hpp>

#include <cstddef>
#include <iostream>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace vex {

class vector_expr_grammar {};

namespace detail {

/// `extract_terminals()(e, properties)` fills it in.
struct get_expression_properties {
    std::size_t part_start(std::size_t d) const { return part.empty() ? 0 : part[d]; }
    std::size_t part_size(std::size_t d) const { return part.empty() ? 0 : part[d + 1] - part[d]; }

    mutable queue_list queue;
    mutable std::vector<std::size_t> part;
    mutable std::size_t size = 0;
};

// AMGCL's block backend names what follows, in a format of its own that sparse::matrix never chooses. So it
// is only declared.

struct kernel_generator_state;
using kernel_generator_state_ptr = std::shared_ptr<kernel_generator_state>;

struct text_context {
    text_context(backend::source_generator&, const backend::command_queue&, const std::string& prefix,
                 kernel_generator_state_ptr);
};

using output_terminal_preamble = text_context;
using output_local_preamble = text_context;
using vector_expr_context = text_context;
using declare_expression_parameter = text_context;

struct set_expression_argument {
    set_expression_argument(backend::kernel&, unsigned part, std::size_t offset, kernel_generator_state_ptr);
};

struct extract_terminals {
    template <class E>
    void operator()(const E& value, const get_expression_properties& found) const {
        if constexpr (requires { value.child0; }) {
            (*this)(value.child0, found); // Proto's as_child has wrapped it
        } else if (found.queue.empty()) {
            std::tie(found.queue, found.size) = vex::expression_properties(value);
            if (!found.queue.empty()) found.part = layout::share(found.queue, found.size).offsets;
        }
    }

    template <class E, class Context>
    void operator()(const E&, const Context&) const = delete;
};

namespace without_proto {

template <class E, class Grammar>
struct matches : std::bool_constant<expression_or_scalar<E>> {};

template <class E>
const E& as_child(const E& value) {
    return value;
}

template <class E, class Context>
void eval(const E&, Context&) = delete;

/// It shows only the type of the items.
template <expression_or_scalar E>
void display_expr(const E&, std::ostream& out = std::cout) {
    out << "an expression of " << type_name<typename return_type<E>::type>() << '\n';
}

namespace results {

template <class E>
struct as_expr : std::type_identity<E> {};

template <class...>
struct make_expr {};

} // namespace results
} // namespace without_proto
} // namespace detail

namespace sparse {

template <class Matrix, class Vector>
struct matrix_vector_product;

} // namespace sparse
} // namespace vex

namespace boost::proto {

using namespace ::vex::detail::without_proto;

namespace result_of {
using namespace ::vex::detail::without_proto::results;
}

} // namespace boost::proto
