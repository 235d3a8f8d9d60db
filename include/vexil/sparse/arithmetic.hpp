// How a sparse product computes on its values, and how to teach it values of your own, such as blocks.
#pragma once

#include <vexil/backend/source_generator.hpp>
#include <vexil/compiled/sparse/sparse.hpp>
#include <vexil/operators.hpp>

#include <string>
#include <utility>

namespace vex {

namespace sparse {

/// The items of the vectors that a matrix of `Val`s multiplies. Specialise it for blocks.
template <class Val, class Enable = void>
struct rhs_of {
    using type = Val; ///< the type of an item
};

} // namespace sparse

namespace detail {

template <class Val, class X, class Rhs = typename sparse::rhs_of<Val>::type>
using row_sum_t = std::conditional_t<std::same_as<Rhs, Val>, X, Rhs>;

} // namespace detail

namespace sparse {

/// Writes the device code for entries of type `Val` and items of type `X`. The sum is an `rhs_of<Val>::type`
/// if that has been specialised, and else an `X`. A specialisation may leave out `append`; one thread then
/// takes each row, however long.
template <class Val, class X, class Enable = void>
struct spmv_ops_impl {
    /// @private
    using unspecialised = spmv_ops_impl;

    /// Declares a sum that is zero.
    static void decl_accum_var(backend::source_generator& src, const std::string& name) {
        src.new_line() << type_name<detail::row_sum_t<Val, X>>() << " " << name << " = {0};";
    }

    /// Adds another sum to it.
    static void append(backend::source_generator& src, const std::string& sum, const std::string& value) {
        src.new_line() << sum << " += " << value << ";";
    }

    /// Adds the product of an entry and an item to it.
    static void append_product(backend::source_generator& src, const std::string& sum,
                               const std::string& entry, const std::string& item) {
        src.new_line() << sum << " += " << entry << " * " << item << ";";
    }
};

} // namespace sparse

namespace detail {

/// The operators of expressions serve, with their rules for mixed types.
template <class Val, class X>
concept has_plain_product =
    std::same_as<typename sparse::spmv_ops_impl<Val, X>::unspecialised, sparse::spmv_ops_impl<Val, X>> &&
    requires(scalar<Val> entry, scalar<X> item) { (entry * item) + (entry * item); };

template <class Val, class X>
concept has_addable_sums = requires(backend::source_generator& src, const std::string& name) {
    sparse::spmv_ops_impl<Val, X>::append(src, name, name);
};

template <class Val, class X>
struct product_arithmetic {
    using sum_type = row_sum_t<Val, X>;

    static row_arithmetic describe(dialect language) {
        using ops = sparse::spmv_ops_impl<Val, X>;
        const type_ref& type = type_of<sum_type>();
        const std::string sum = "vex_sum";
        const std::string entry = "vex_entry";
        const std::string item = "vex_item";
        const auto emitted = [&](auto emit, std::vector<function_info::parameter> parameters) {
            backend::source_generator body(language);
            emit(body);
            body.new_line() << "return " << sum << ";";
            return call_on_parameters(body.str(), type, std::move(parameters));
        };

        row_arithmetic arithmetic;
        arithmetic.zero = emitted([&](auto& src) { ops::decl_accum_var(src, sum); }, {});
        arithmetic.add_product = emitted([&](auto& src) { ops::append_product(src, sum, entry, item); },
                                         {{type, sum}, {type_of<X>(), item}, {type_of<Val>(), entry}});
        if constexpr (has_addable_sums<Val, X>)
            arithmetic.add =
                emitted([&](auto& src) { ops::append(src, sum, item); }, {{type, sum}, {type, item}});
        return arithmetic;
    }
};

template <class Val, class X>
    requires has_plain_product<Val, X>
struct product_arithmetic<Val, X> {
    using sum_type = value_t<decltype(std::declval<scalar<Val>>() * std::declval<scalar<X>>())>;

    static row_arithmetic describe(dialect) {
        using sum = parameter<sum_type, 0>;
        using add_product = decltype(sum() + parameter<Val, 2>() * parameter<X, 1>());
        using add = decltype(sum() + parameter<sum_type, 1>());
        return {scalar<sum_type>::structure(), add_product::structure(), add::structure()};
    }
};

template <class Val, class X, dialect Language>
const row_arithmetic& arithmetic_in() {
    static const immortal<row_arithmetic> described{product_arithmetic<Val, X>::describe(Language)};
    return *described;
}

template <class Val, class X>
const row_arithmetic& arithmetic_of(dialect language) {
    if (language == dialect::cuda) return arithmetic_in<Val, X, dialect::cuda>();
    return arithmetic_in<Val, X, dialect::opencl>(); // the CPU reads OpenCL's spellings too
}

} // namespace detail
} // namespace vex
