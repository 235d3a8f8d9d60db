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

template <class F, class Columns>
inline constexpr bool is_lambda_on_columns = false;

template <class F, class... Members>
inline constexpr bool is_lambda_on_columns<F, tuple_node<Members...>> =
    lambda_on<F, typename Members::value_type..., typename Members::value_type...>;

/// With k key columns it takes 2k values: all of the left keys, then all of the right ones.
template <class F, class Keys>
concept predicate_on_keys =
    (functor<F> && compares_columns<typename device_function_t<F>::signature, columns_t<const Keys>>) ||
    (!functor<F> && is_lambda_on_columns<F, columns_t<const Keys>>);

/// The operands are those of callable_of.
template <class Keys, class F, class... Operands>
callable predicate_of(const F& predicate, const Operands&... operands) {
    return [&]<class... Key>(std::tuple<Key...>*) {
        return detail::callable_of<bool, Key..., Key...>(predicate, operands...);
    }(static_cast<typename columns_t<const Keys>::value_type*>(nullptr));
}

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

template <class Equal, class Keys, class... Outputs>
callable equality_of(const Equal& equal, const Keys& keys, const Outputs&... outputs) {
    if constexpr (std::same_as<Equal, default_equality>)
        return {};
    else
        return detail::predicate_of<Keys>(equal, keys, outputs...);
}

/// For values that are folded as `T`s.
template <class T, class Keys, class Values, class Equal, class Op, class... Outputs>
keyed_values keyed(const Keys& keys, const Values& values, const Equal& equal, const Op& op,
                   const Outputs&... outputs) {
    return {lower_columns(as_columns(keys)), lower(as_node(values)),
            detail::equality_of(equal, keys, outputs...), detail::operator_of<T>(op, keys, outputs...)};
}

} // namespace vex::detail
