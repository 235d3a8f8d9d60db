// The kinds of reduction that a Reductor knows by name.
#pragma once

#include <vexil/compiled/describe/function_info.hpp>
#include <vexil/functional.hpp>

#include <algorithm>
#include <limits>

namespace vex {

namespace detail {

template <class Op, class T>
struct lanewise_function : UserFunction<lanewise_function<Op, T>, T(T, T)> {
    static const function_ref& description() {
        static const immortal<function_ref> function{make_lanewise(type_of<T>(), function_of<Op>())};
        return *function;
    }
};

/// The `impl` of MIN or MAX, which take a vector type lane by lane.
template <class T, class Op, bool StartsHighest>
struct extreme_impl {
    using result_type = T;
    using device_out = std::conditional_t<cl_vector<T>, lanewise_function<Op, T>, device_function_t<Op>>;
    using device_in = device_out;

    static T initial() {
        using limits = std::numeric_limits<lane_t<T>>;
        return cl_convert<T>(StartsHighest ? limits::max() : limits::lowest());
    }

    T operator()(T a, const T& b) const {
        if constexpr (cl_vector<T>)
            std::transform(a.s, a.s + lane_count<T>, b.s, a.s, Op());
        else
            a = Op()(a, b);
        return a;
    }
};

} // namespace detail

/// Adds the items.
struct SUM {
    /// @private
    template <detail::addable T>
    struct impl : std::plus<T> {
        using result_type = T;
        using device_out = detail::device_function_t<plus<T>>;
        using device_in = device_out;

        static T initial() { return T(); }
    };
};

/// A sum that also adds up its rounding errors, and so is about as good as one in twice the precision.
struct SUM_Kahan : SUM {};

/// The fold under `exact_plus`: the float or double that is nearest to the true sum, and so the same on any
/// devices. It cannot be part of a CombineReductors.
struct SUM_Exact {};

/// The least item. Skips NaNs unless there is nothing else.
struct MIN {
    /// @private
    template <detail::numeric T>
    using impl = detail::extreme_impl<T, minimum<detail::lane_t<T>>, true>;
};

/// The greatest item. Skips NaNs unless there is nothing else.
struct MAX {
    /// @private
    template <detail::numeric T>
    using impl = detail::extreme_impl<T, maximum<detail::lane_t<T>>, false>;
};

/// The mean of the items. That of integers is a double. This kind and the next three are for `reduce` alone.
struct MEAN {};

/// The mean of the squared distances from the mean, in the type of that.
struct VARIANCE {};

/// Where the first of the least items is among those folded, as a size_t. Skips NaNs, as MIN does.
struct ARGMIN {};

/// Likewise, of the greatest.
struct ARGMAX {};

/// Several kinds in one pass. The result is a vector type, whose lane `.s[i]` is that of kind i.
template <class... Kinds>
    requires(sizeof...(Kinds) >= 1 && sizeof...(Kinds) <= 16)
struct CombineReductors {};

/// The least item in `.s[0]`, and the greatest in `.s[1]`.
using MIN_MAX = CombineReductors<MIN, MAX>;

} // namespace vex
