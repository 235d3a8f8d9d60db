// How the engines fold under `exact_plus`. Items become wide integers, whose addition is associative, and
// only a finished total is rounded. So every result is the real that is nearest to the true sum.
//
// The range of float takes 5 words. That of double takes 34, which is too many to carry through an engine at
// any speed. So a first attempt keeps only the 4 words at the largest item, and a bound on what they leave
// out. That nearly always decides the rounding. Where it does not, the result is marked, and the call is
// repeated with all the words. kernels/thread/exact_sum.cl has the arithmetic.
#pragma once

#include "terms/operand.hpp"

#include <functional>
#include <initializer_list>

namespace vex::detail {

class exact_rule {
public:
    /// The rule that decides every result. Throws unless `op`, an exact_plus, is that of `real`.
    exact_rule(const char* operation, const callable& op, const type_ref& real);

    /// The fastest rule for the same type.
    exact_rule first_attempt() const;

    /// Whether some results may be marks of doubt.
    bool may_doubt() const;

    const type_ref& real() const { return real_; }
    const type_ref& accumulator() const { return accumulator_; }

    /// One of the file's functions, for this rule's types.
    function_ref function(std::string_view name) const;

    function_ref absorb() const { return function("exact_sum_of"); }
    function_ref add() const;
    function_ref round() const { return function(may_doubt() ? "exact_rounded_or_doubt" : "exact_rounded"); }

    /// The items as accumulators, unless they are so already.
    term absorbed(const term& items) const;
    term rounded(const term& totals) const;

    /// Whether any of the first `count` results, which are a vector, is a mark of doubt. Blocks if one may
    /// be.
    bool leaves_doubt(const term& results, std::size_t count) const;

private:
    type_ref real_;
    type_ref accumulator_;
};

/// Calls `attempt` with one rule after another, until it leaves no doubt. It stores its results at the front
/// of the vector `results`, returns their number, and must not change its inputs. A recording cannot look
/// at the results, and so gets `rule` at once.
std::size_t sum_exactly(const exact_rule& rule, const term& results,
                        const std::function<std::size_t(const exact_rule&)>& attempt);

/// If there may be a second attempt, points the inputs, which are ready, at copies of any outputs among them.
void keep_for_second_attempt(const exact_rule& rule, std::initializer_list<term*> inputs,
                             std::initializer_list<term> outputs);

} // namespace vex::detail
