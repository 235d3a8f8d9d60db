#include "sql/parse/syntax.hpp"

#include "files/words.hpp"
#include "sql/sqlite/value_view.hpp"

#include <algorithm>
#include <span>

namespace vex::detail::sql {
namespace {

std::string spell_window(const window_terms& over) {
    std::string text = formatted("{} {}", over.partitions, static_cast<int>(over.end));
    for (const sort_direction& way : over.order)
        text += formatted(" {:d}{:d}", way.descends, way.has_nulls_last);
    return text;
}

} // namespace

affinity affinity_of_type(std::string_view declared) {
    const std::string type = lower_case(declared);
    const auto has = [&](const auto*... parts) { return ((type.find(parts) != std::string::npos) || ...); };
    if (has("int")) return affinity::integer;
    if (has("char", "clob", "text")) return affinity::text;
    if (has("blob") || type.empty()) return affinity::blob;
    return has("real", "floa", "doub") ? affinity::real : affinity::numeric;
}

std::string spell(const node& operation, const std::vector<std::string>& operands) {
    switch (operation.shape) {
    case form::prefix: return formatted("({} {})", operation.word, operands[0]);
    case form::infix: return formatted("({} {} {})", operands[0], operation.word, operands[1]);
    case form::in_list:
        return formatted("({} in ({}))", operands[0], join(std::span(operands).subspan(1), ", "));
    case form::cast: return formatted("cast({} as {})", operands[0], operation.word);
    case form::call:
    case form::aggregate:
        return formatted("{}{}{})", operation.word, operation.is_distinct ? "(distinct " : "(",
                         join(operands, ", "));
    case form::window:
        return formatted("{}({}) over({})", operation.word, join(operands, ", "),
                         spell_window(operation.over));
    case form::subquery:
        return formatted("{} {}({})", operation.word, operation.qualifier, join(operands, ", "));
    case form::choice: {
        std::string text = "case";
        for (std::size_t n = 0; n + 1 < operands.size(); n += 2)
            text += formatted(" when {} then {}", operands[n], operands[n + 1]);
        return formatted("{} else {} end", text, operands.back());
    }
    default: return operation.word;
    }
}

node_ref make_node(node parts) {
    std::vector<std::string> texts;
    std::size_t length = 0;
    parts.has_aggregate = parts.shape == form::aggregate;
    parts.has_window = parts.shape == form::window;
    parts.has_subquery = parts.shape == form::subquery;
    for (const node_ref& operand : parts.operands) {
        length += operand->text.size();
        if (length > longest_expression) decline("an expression is longer than {} bytes", longest_expression);
        texts.push_back(operand->text);
        parts.depth = std::max(parts.depth, operand->depth + 1);
        parts.sources |= operand->sources;
        parts.has_aggregate |= operand->has_aggregate;
        parts.has_window |= operand->has_window;
        parts.has_subquery |= operand->has_subquery;
        parts.has_correlation |= operand->has_correlation;
    }
    if (parts.depth > deepest_nesting) decline("an expression is nested more than {} deep", deepest_nesting);
    parts.text = spell(parts, texts);
    return std::make_shared<const node>(std::move(parts));
}

} // namespace vex::detail::sql
