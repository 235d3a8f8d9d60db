#include "algorithms/fold/exact_rule.hpp"

#include "algorithms/each/aliasing.hpp"
#include "base/build_cache.hpp"
#include "base/text.hpp"
#include "describe/plain_record.hpp"
#include "generate/function_file.hpp"
#include "launch/tuning.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/error.hpp>

namespace vex::detail {
namespace {

constexpr std::size_t words_of_float = 5;
constexpr std::size_t words_of_double = 34;
constexpr std::size_t words_of_first_attempt = 4;

type_ref exact_sum_type(std::size_t words) {
    const auto describe = [&] {
        const std::size_t end = words * sizeof(std::uint64_t);
        return make_record_type(formatted("vex_exact_sum_{}", words), end + 8, alignof(std::uint64_t),
                                {{"words", type_of<std::uint64_t>(), 0, {words}},
                                 {"lost", type_of<std::uint32_t>(), end, {}},
                                 {"base", type_of<std::uint16_t>(), end + 4, {}},
                                 {"seen", type_of<std::uint16_t>(), end + 6, {}}});
    };
    return memoised(describe, words);
}

type_ref widest_sum_type(const type_info& real) {
    return exact_sum_type(real.size == sizeof(float) ? words_of_float : words_of_double);
}

type_ref bracket_type(const type_info& real) {
    const type_ref& half = type_of<std::uint32_t>();
    const type_ref& whole = type_of<double>();
    return real.size == sizeof(float)
               ? make_plain_record("vex_float_bracket", {"low_half", "high_half", "width"},
                                   {half, half, type_of<float>()})
               : make_plain_record("vex_double_bracket", {"low", "high", "sum"}, {whole, whole, whole});
}

} // namespace

exact_rule::exact_rule(type_ref real, type_ref accumulator)
    : real_(std::move(real)), accumulator_(std::move(accumulator)) {}

exact_rule::exact_rule(const char* operation, const callable& op, const type_ref& real)
    : exact_rule(real, widest_sum_type(*real)) {
    if (op->result->id != real->id)
        throw error(formatted("{}: exact_plus<{}> cannot give a sum of type {}; the types must match",
                              operation, op->result->name, real->name));
}

exact_rule exact_rule::first_attempt(const queue_list& queues) const {
    const auto has_ptx = [](const auto& queue) { return variant_of(queue) == file_variant::nvidia; };
    if (!queues.empty() && std::ranges::all_of(queues, has_ptx)) return {real_, bracket_type(*real_)};
    return {real_, exact_sum_type(real_->size == sizeof(float) ? words_of_float : words_of_first_attempt)};
}

exact_rule exact_rule::next_attempt() const {
    return keeps_brackets() ? first_attempt() : exact_rule(real_, widest_sum_type(*real_));
}

bool exact_rule::keeps_brackets() const {
    return accumulator_->id == bracket_type(*real_)->id;
}

bool exact_rule::may_doubt() const {
    return accumulator_->id != widest_sum_type(*real_)->id;
}

function_ref exact_rule::function(std::string_view name) const {
    const type_ref bits = make_scalar_type(type_kind::unsigned_integer, real_->size);
    return function_in_file(keeps_brackets() ? "thread/exact_bracket.cl" : "thread/exact_sum.cl", name, {},
                            {}, {{"real_t", real_}, {"bits_t", bits}, {"sum_t", accumulator_}});
}

function_ref exact_rule::absorb() const {
    return function(keeps_brackets() ? "bracket_of_" + real_->name : "exact_sum_of");
}

function_ref exact_rule::add() const {
    const auto describe = [&] {
        function_info commuting = *function(keeps_brackets() ? "bracket_add_" + real_->name
                                            : may_doubt()    ? "exact_align_and_add"
                                                             : "exact_add");
        commuting.facts.commutes = true;
        return make_function(std::move(commuting));
    };
    return memoised(describe, accumulator_->id);
}

function_ref exact_rule::round() const {
    if (keeps_brackets()) return function("bracket_rounded_" + real_->name);
    return function(may_doubt() ? "exact_rounded_or_doubt" : "exact_rounded");
}

term exact_rule::absorbed(const term& items) const {
    return items.type()->id == accumulator_->id ? items : apply_function(absorb(), {converted(real_, items)});
}

term exact_rule::rounded(const term& totals) const {
    return apply_function(round(), {totals});
}

bool exact_rule::leaves_doubt(const term& results, std::size_t count) const {
    if (!may_doubt() || count == 0) return false;
    vector_storage front(real_->size);
    front.view(vector_of(results), 0, count);
    const type_ref& flag = type_of<std::int32_t>();
    std::int32_t found = 0;
    reduce(apply_function(function("exact_is_doubt"), {vector_term(real_, front)}), flag,
           make_operator(standard_operator::maximum, flag), nullptr, {}, &found);
    return found != 0;
}

std::size_t sum_exactly(const exact_rule& rule, const term& results,
                        const std::function<std::size_t(const exact_rule&)>& attempt,
                        const queue_list& queues) {
    if (records_work() && rehearsal::wanted() == nullptr) return attempt(rule);
    for (exact_rule each = rule.first_attempt(queues);; each = each.next_attempt()) {
        const std::size_t count = attempt(each);
        if (!each.leaves_doubt(results, count)) return count;
    }
}

void keep_for_second_attempt(const exact_rule& rule, std::initializer_list<term*> inputs,
                             std::initializer_list<term> outputs, const queue_list& queues) {
    if (!rule.first_attempt(queues).may_doubt()) return;
    alias_guard aliases;
    for (const term& output : outputs)
        aliases.add_output(output, reach::elsewhere);
    for (term* const input : inputs)
        aliases.protect(*input, reach::elsewhere);
}

} // namespace vex::detail
