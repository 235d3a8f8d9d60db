// Mistakes that must not compile, each beside the nearest call that must. Building this file is the test.
#include "support/items.hpp"

#include <vexcl/detail/conversion_traits.hpp>
#include <vexil/vexil.hpp>

#include <boost/numeric/conversion/conversion_traits.hpp>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <string>
#include <tuple>
#include <type_traits>

namespace {

using test::affine;
using test::compose;
using ints = vex::vector<int>;
using floats = vex::vector<float>;
using maps = vex::vector<affine>;

struct undeclared {
    int member;
};

VEX_FUNCTION(int, add, (int, a)(int, b), return a + b;);
VEX_FUNCTION(int, negate, (int, a), return -a;);
VEX_FUNCTION(bool, same_pair, (int, a)(float, b)(int, c)(float, d), return a == c && b == d;);
using binary = vex_function_add;
using unary = vex_function_negate;
using on_pairs = vex_function_same_pair;

// Operators.
template <class A, class B>
concept can_add = requires(A a, B b) { a + b; };
template <class A, class B>
concept has_remainder = requires(A a, B b) { a % b; };
template <class Target, class Value>
concept can_add_to = requires(Target target, Value value) { target += value; };

static_assert(can_add<ints, floats> && can_add<double, ints>);
static_assert(!can_add<ints, std::string> && !can_add<ints, std::vector<int>> && !can_add<undeclared, ints>);
static_assert(!can_add<maps, maps>);
static_assert(has_remainder<ints, int> && !has_remainder<floats, int>);
static_assert(can_add_to<ints&, float> && !can_add_to<const ints&, int> && !can_add_to<ints&, affine>);

// Assignment.
using sum_of_ints = decltype(std::declval<ints>() + 1);
static_assert(std::is_assignable_v<floats&, sum_of_ints> && std::is_assignable_v<maps&, affine>);
static_assert(!std::is_assignable_v<sum_of_ints, int> && !std::is_assignable_v<const ints&, int>);
static_assert(!std::is_assignable_v<maps&, ints> && !std::is_assignable_v<ints&, maps>);

template <class Target, class... Values>
concept can_tie =
    requires(Target target, Values... values) { vex::tie(target, target) = std::tie(values...); };

static_assert(can_tie<ints&, ints, floats> && !can_tie<const ints&, ints, ints>);
static_assert(!can_tie<ints&, ints> && !can_tie<ints&, ints, maps>);

// Vectors. A Context converts to bool, which must not pass for a size.
static_assert(std::is_constructible_v<ints, vex::Context, int> && std::is_constructible_v<ints, int>);
static_assert(!std::is_constructible_v<ints, vex::Context> && !std::is_convertible_v<int, ints>);
static_assert(std::is_nothrow_move_constructible_v<ints>);
static_assert(std::random_access_iterator<ints::iterator> &&
              std::random_access_iterator<ints::const_iterator>);
static_assert(std::indirectly_writable<ints::iterator, int> &&
              !std::indirectly_writable<ints::const_iterator, int>);

// Functions.
template <class Index>
concept can_permute_by = requires(Index index) { vex::permutation(index); };
template <class E>
concept has_sine = requires(E argument) { vex::sin(argument); };
template <class E>
concept has_popcount = requires(E argument) { vex::popcount(argument); };

static_assert(can_permute_by<ints> && !can_permute_by<floats>);
static_assert(has_sine<ints> && !has_sine<maps> && !has_sine<float>);
static_assert(has_popcount<ints> && !has_popcount<floats>);
static_assert(std::invocable<binary, ints, float> && !std::invocable<binary, ints>);
static_assert(!std::invocable<binary, ints, maps>);

// Scans and reductions.
template <class Input, class Output, class... Rest>
concept can_scan =
    requires(Input input, Output output, Rest... rest) { vex::inclusive_scan(input, output, rest...); };

static_assert(can_scan<ints, floats&> && !can_scan<ints, const ints&> && !can_scan<std::vector<int>, ints&>);
static_assert(can_scan<maps, maps&, compose> && !can_scan<ints, maps&, compose> &&
              !can_scan<ints, ints&, compose>);
static_assert(can_scan<ints, ints&, binary> && !can_scan<ints, ints&, unary>);
static_assert(can_scan<ints, ints&, vex::plus<int>> && !can_scan<ints, ints&, std::plus<int>>);

template <class T, class Kind, class Input>
concept can_reduce = requires(vex::Reductor<T, Kind> reduce, Input input) { reduce(input); };

static_assert(can_reduce<double, vex::SUM, ints> && !can_reduce<int, vex::SUM, maps> &&
              !can_reduce<int, vex::SUM, int>);
static_assert(can_reduce<affine, compose, maps> && !can_reduce<affine, vex::SUM, maps> &&
              !can_reduce<affine, vex::MAX, maps>);

// Keys.
template <class Keys, class RunKeys, class... Functors>
concept can_reduce_runs = requires(Keys keys, RunKeys run_keys, ints values, Functors... functors) {
    vex::reduce_by_key(keys, values, run_keys, values, functors...);
};
using pairs = std::tuple<ints&, floats&>;

static_assert(can_reduce_runs<ints, ints&> && !can_reduce_runs<ints, const ints&> &&
              !can_reduce_runs<ints, maps&>);
static_assert(can_reduce_runs<pairs, pairs> && !can_reduce_runs<pairs, ints&>);
static_assert(can_reduce_runs<pairs, pairs, on_pairs, binary> &&
              !can_reduce_runs<pairs, pairs, binary, binary>);

// Unqualified calls, beside the standard library's functions of the same names.
[[maybe_unused]] void call_beside_std(ints& x, ints& y) {
    using namespace std;
    inclusive_scan(x, y, 0);
    inclusive_scan(x, y, 0, vex::plus<int>());
    exclusive_scan(x, y, 0, vex::plus<int>());
    x = clamp(x, y, y) + min(x, y) + max(x, y);
}

// BOOST_CHECK_CLOSE compares in this type.
template <class A, class B>
using supertype = typename boost::numeric::conversion_traits<A, B>::supertype;

static_assert(std::same_as<supertype<floats::element, int>, float> &&
              std::same_as<supertype<double, floats::const_iterator::reference>, double> &&
              std::same_as<supertype<floats::element, floats::element>, float>);

} // namespace
