// How the engines fold under `exact_plus`. Items become wide integers, whose addition is associative, and
// only a finished total is rounded. So every result is the real that is nearest to the true sum.
//
// The range of float takes 5 words. That of double takes 34, which is too many to carry through an engine at
// any speed. So a first attempt keeps only the 4 words at the largest item, and a bound on what they leave
// out. That nearly always decides the rounding. Where it does not, the result is marked, and the call is
// repeated with all the words. kernels/thread/exact_sum.cl has the arithmetic.
//
// NVIDIA's GPUs can round a sum of doubles up or down in one instruction. There a still earlier attempt may
// keep just two bounds of each sum, for floats too; see kernels/thread/exact_bracket.cl.
#pragma once

#include "terms/operand.hpp"

#include <functional>
#include <initializer_list>

namespace vex::detail {

class exact_rule {
public:
    /// The rule that decides every result. Throws unless `op`, an exact_plus, is that of `real`.
    exact_rule(const char* operation, const callable& op, const type_ref& real);

    /// The fastest rule for the same type. It keeps brackets only if it is given queues, and all of them can.
    exact_rule first_attempt(const queue_list& queues = {}) const;

    /// The rule to try once this one has left doubt.
    exact_rule next_attempt() const;

    /// Whether some results may be marks of doubt.
    bool may_doubt() const;

    const type_ref& real() const { return real_; }
    const type_ref& accumulator() const { return accumulator_; }

    /// One of the functions of exact_sum.cl or exact_bracket.cl, for this rule's types.
    function_ref function(std::string_view name) const;

    function_ref absorb() const;
    function_ref add() const;
    function_ref round() const;

    /// The items as accumulators, unless they are so already.
    term absorbed(const term& items) const;
    term rounded(const term& totals) const;

    /// Whether any of the first `count` results, which are a vector, is a mark of doubt. Blocks if one may
    /// be.
    bool leaves_doubt(const term& results, std::size_t count) const;

private:
    exact_rule(type_ref real, type_ref accumulator);

    bool keeps_brackets() const;

    type_ref real_;
    type_ref accumulator_;
};

/// Calls `attempt` with one rule after another, until it leaves no doubt. It stores its results at the front
/// of the vector `results`, returns their number, and must not change its inputs. A recording cannot look
/// at the results, and so gets `rule` at once. `queues` are for first_attempt().
std::size_t sum_exactly(const exact_rule& rule, const term& results,
                        const std::function<std::size_t(const exact_rule&)>& attempt,
                        const queue_list& queues = {});

/// If there may be a second attempt, points the inputs, which are ready, at copies of any outputs among them.
void keep_for_second_attempt(const exact_rule& rule, std::initializer_list<term*> inputs,
                             std::initializer_list<term> outputs, const queue_list& queues = {});

} // namespace vex::detail
