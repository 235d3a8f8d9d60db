// How each kind reduces items of type T. A reduction has:
//   result_type, and empty(), the result for no items
//   accumulator, and to_accumulator() and to_result() between the two
//   absorb, the function that makes an accumulator of start() and one item
//   op, the function that folds two accumulators
#pragma once

#include <vexil/error.hpp>
#include <vexil/reduction_kinds.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <string>
#include <vector>

namespace vex::detail {

template <class T, class Kind>
struct reduction;

template <class T>
struct take_item : UserFunction<take_item<T>, T(T, T)> {
    static std::string name() { return "take_item"; }
    static std::string body() { return "return prm2;"; }
};

/// Accumulates in the result's type.
template <class Result, class Op, class Absorb = take_item<Result>>
struct direct_reduction {
    using result_type = Result;
    using accumulator = Result;
    using absorb = Absorb;
    using op = Op;

    static Result start() { return Result(); }
    static Result to_accumulator(const Result& result) { return result; }
    static Result to_result(const Result& total) { return total; }
};

template <class T, operator_on<T> Op>
struct reduction<T, Op> : direct_reduction<T, Op> {
    static T empty() {
        throw error(
            "Reductor: the input is empty and the operator has no known identity; pass an initial value");
    }
};

template <class Kind, class T>
using impl_t = typename Kind::template impl<T>;

/// The library's own kinds fold the items as they are: MIN's identity would replace an infinity or a NaN.
template <class Kind, class T>
using absorb_t =
    std::conditional_t<std::same_as<Kind, SUM> || std::same_as<Kind, MIN> || std::same_as<Kind, MAX>,
                       take_item<T>, typename impl_t<Kind, T>::device_in>;

template <class T, class Kind>
    requires requires { typename impl_t<Kind, T>::result_type; }
struct reduction<T, Kind> : direct_reduction<typename impl_t<Kind, T>::result_type,
                                             typename impl_t<Kind, T>::device_out, absorb_t<Kind, T>> {
    static typename reduction::result_type start() { return impl_t<Kind, T>::initial(); }
    static typename reduction::result_type empty() { return start(); }
};

template <class First, class Second>
struct accumulator_pair {
    First first;
    Second second;
};

template <class First, class Second>
type_ref vexil_describe_struct(struct_tag<accumulator_pair<First, Second>>) {
    using pair = accumulator_pair<First, Second>;
    return make_record_type(
        "pair_of_" + type_of<First>()->name + "_and_" + type_of<Second>()->name, sizeof(pair), alignof(pair),
        {{"first", type_of<First>(), 0, {}}, {"second", type_of<Second>(), offsetof(pair, second), {}}});
}

template <addable T>
    requires(!std::integral<lane_t<T>>)
struct reduction<T, SUM_Kahan> {
    using result_type = T;
    using accumulator = accumulator_pair<T, T>; ///< the sum, and what rounding took from it

    struct absorb : UserFunction<absorb, accumulator(accumulator, T)> {
        static std::string name() { return "start_sum"; }
        static std::string body() { return "prm1.first = prm2; return prm1;"; }
    };

    struct op : UserFunction<op, accumulator(accumulator, accumulator)> {
        static const function_ref& description() {
            static const immortal<function_ref> function{make_compensated_sum(type_of<accumulator>())};
            return *function;
        }
    };

    static T empty() { return T(); }
    static accumulator start() { return {}; }
    static accumulator to_accumulator(const T& result) { return {result, T()}; }
    static T to_result(const accumulator& total) { return total.first + total.second; }
};

template <float_or_double T>
struct reduction<T, SUM_Exact> : direct_reduction<T, exact_plus<T>> {
    static T empty() { return T(); }
};

/// Reductions side by side, whose results are the items of an array.
template <class T, class Reduction, class... Others>
struct several_reductions {
    using first = several_reductions<T, Reduction>;
    using second = several_reductions<T, Others...>;
    using accumulator = accumulator_pair<typename first::accumulator, typename second::accumulator>;

    template <class First, class Second>
    static std::vector<function_info::dependency> halves() {
        return {{"on_first", function_of<First>()}, {"on_second", function_of<Second>()}};
    }

    struct absorb : UserFunction<absorb, accumulator(accumulator, T)> {
        static std::string name() { return "absorb_both"; }
        static auto dependencies() { return halves<typename first::absorb, typename second::absorb>(); }
        static std::string body() {
            return "prm1.first = on_first(prm1.first, prm2);\n"
                   "prm1.second = on_second(prm1.second, prm2);\n"
                   "return prm1;";
        }
    };

    struct op : UserFunction<op, accumulator(accumulator, accumulator)> {
        static std::string name() { return "fold_both"; }
        static auto dependencies() { return halves<typename first::op, typename second::op>(); }
        static operator_facts facts() {
            return {.commutes = function_of<typename first::op>()->facts.commutes &&
                                function_of<typename second::op>()->facts.commutes};
        }
        static std::string body() {
            return "prm1.first = on_first(prm1.first, prm2.first);\n"
                   "prm1.second = on_second(prm1.second, prm2.second);\n"
                   "return prm1;";
        }
    };

    static accumulator start() { return {first::start(), second::start()}; }
    static accumulator read(const T* results) { return {first::read(results), second::read(results + 1)}; }
    static void write(const accumulator& total, T* results) {
        first::write(total.first, results);
        second::write(total.second, results + 1);
    }
};

template <class Op>
inline constexpr bool is_exact_plus = false;

template <class T>
inline constexpr bool is_exact_plus<exact_plus<T>> = true;

template <class T, class Reduction>
struct several_reductions<T, Reduction> : Reduction {
    using accumulator = typename Reduction::accumulator;
    static_assert(!is_exact_plus<typename Reduction::op>,
                  "an exact sum takes a pass of its own, so CombineReductors cannot hold it");

    static accumulator read(const T* result) { return Reduction::to_accumulator(*result); }
    static void write(const accumulator& total, T* result) { *result = Reduction::to_result(total); }
};

template <device_number T, class... Kinds>
    requires(std::convertible_to<typename reduction<T, Kinds>::result_type, T> && ...)
struct reduction<T, CombineReductors<Kinds...>> {
    using result_type = with_lanes_t<T, std::max(2U, std::bit_ceil(unsigned{sizeof...(Kinds)}))>;
    using all = several_reductions<T, reduction<T, Kinds>...>;
    using accumulator = typename all::accumulator;
    using absorb = typename all::absorb;
    using op = typename all::op;

    static result_type empty() {
        return {{static_cast<lane_t<result_type>>(reduction<T, Kinds>::empty())...}};
    }
    static accumulator start() { return all::start(); }
    static accumulator to_accumulator(const result_type& result) {
        return all::read(std::bit_cast<lanes>(result).data());
    }
    static result_type to_result(const accumulator& total) {
        lanes results{};
        all::write(total, results.data());
        return std::bit_cast<result_type>(results);
    }

private:
    using lanes = std::array<T, lane_count<result_type>>;
};

} // namespace vex::detail
