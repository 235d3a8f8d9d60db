// Splits a condition into those that can be applied apart. An OR yields what all its branches share, which
// may join two tables, and what it asks of each table alone, which shrinks that table before the join.
#include "sql/parse/binder.hpp"

#include <bit>

namespace vex::detail::sql {
namespace {

using node_list = std::vector<node_ref>;

void add_parts(const node_ref& whole, std::string_view connective, node_list& parts) {
    if (!whole->is(form::infix, connective)) return parts.push_back(whole);
    for (const node_ref& operand : whole->operands)
        add_parts(operand, connective, parts);
}

node_ref connected(const node_list& parts, const char* connective) {
    node_ref whole;
    for (const node_ref& part : parts)
        whole = whole ? make_node({form::infix, connective, {whole, part}}) : part;
    return whole;
}

bool is_same_condition(const node& a, const node& b) {
    return a.text == b.text ||
           (a.is(form::infix, "=") && b.is(form::infix, "=") && a.operands[0]->text == b.operands[1]->text &&
            a.operands[1]->text == b.operands[0]->text);
}

/// The OR of the branches' chosen parts, or null if one has none.
node_ref any_branch(const std::vector<node_list>& branches,
                    const std::function<bool(const node_ref&)>& is_chosen) {
    node_list choices;
    for (node_list parts : branches) {
        std::erase_if(parts, std::not_fn(is_chosen));
        if (parts.empty()) return nullptr;
        choices.push_back(connected(parts, "and"));
    }
    return connected(choices, "or");
}

void add_alternatives(const node_ref& condition, node_list& list) {
    node_list choices;
    add_parts(condition, "or", choices);
    std::vector<node_list> branches(choices.size());
    for (std::size_t n = 0; n < choices.size(); ++n)
        add_parts(choices[n], "and", branches[n]);

    const auto is_shared = [&](const node_ref& part) {
        return std::ranges::all_of(branches, [&](const node_list& parts) {
            return std::ranges::any_of(parts,
                                       [&](const node_ref& each) { return is_same_condition(*each, *part); });
        });
    };
    std::ranges::copy_if(branches.front(), std::back_inserter(list), is_shared);
    const node_ref rest = any_branch(branches, std::not_fn(is_shared));
    if (!rest) return;
    list.push_back(rest);

    for (std::uint64_t left = std::has_single_bit(rest->sources) ? 0 : rest->sources; left != 0;
         left &= left - 1) {
        const auto is_on_table = [&](const node_ref& part) {
            return part->sources == bit_of(std::countr_zero(left)) && !part->has_subquery && !is_shared(part);
        };
        if (node_ref implied = any_branch(branches, is_on_table)) list.push_back(std::move(implied));
    }
}

} // namespace

void add_conditions(const node_ref& condition, std::vector<node_ref>& list) {
    node_list parts;
    add_parts(condition, "and", parts);
    for (const node_ref& part : parts) {
        if (part->is(form::infix, "or") && std::popcount(part->sources) > 1)
            add_alternatives(part, list);
        else
            list.push_back(part);
    }
}

} // namespace vex::detail::sql
