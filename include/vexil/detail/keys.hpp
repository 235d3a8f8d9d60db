// What the by-key primitives accept as keys and as their equality.
#pragma once

#include <vexil/detail/tuples.hpp>
#include <vexil/function.hpp>

namespace vex::detail {

template <class Signature, class Columns>
inline constexpr bool compares_columns = false;

template <class Signature, class... Members>
inline constexpr bool compares_columns<Signature, tuple_node<Members...>> =
    fits_signature<Signature, int, typename Members::value_type..., typename Members::value_type...>;

/// With k key columns the functor takes 2k values: all of the left keys, then all of the right ones.
template <class F, class Keys>
concept predicate_on_keys =
    functor<F> && compares_columns<typename device_function_t<F>::signature, columns_t<const Keys>>;

template <class Columns>
inline constexpr bool all_vectors = false;

template <class... Members>
inline constexpr bool all_vectors<tuple_node<Members...>> = (vector_node<Members> && ...);

template <class... Members>
inline constexpr bool is_temporary_copy<std::tuple<Members...>> = (is_temporary_copy<Members> || ...);

/// A vector, or a tuple of them, that a call can change.
template <class Outputs>
concept vectors = columns<Outputs> && !is_temporary_copy<Outputs> && all_vectors<columns_t<Outputs>> &&
                  columns_assignable<columns_t<Outputs>, columns_t<Outputs>>;

/// Those that can hold `Keys`.
template <class Outputs, class Keys>
concept vectors_for_keys = vectors<Outputs> && columns_assignable<columns_t<Outputs>, columns_t<const Keys>>;

template <class Columns, class Others>
concept same_columns =
    columns<Columns> &&
    std::same_as<typename columns_t<Columns>::value_type, typename columns_t<Others>::value_type>;

template <class Vectors>
term lower_vectors(Vectors& items) {
    return lower_columns(as_columns(items));
}

/// Stands for `==` where an equality's type is expected.
struct default_equality {};

template <class Equal>
function_ref equality_of() {
    if constexpr (std::same_as<Equal, default_equality>)
        return nullptr;
    else
        return function_of<Equal>();
}

/// Keeps the nodes alive while the library uses their terms.
template <class Equal, class Op, class Keys, class Values, class Run>
decltype(auto) with_keyed_values(const Keys& keys, const Values& values, Run run) {
    return run(keyed_values{lower_columns(as_columns(keys)), lower(as_node(values)), equality_of<Equal>(),
                            function_of<Op>()});
}

} // namespace vex::detail
