// Has SQLite work out what the devices cannot, for a few arguments.
#include "columns/string_order.hpp"
#include "sql/load/column_builder.hpp"
#include "sql/run/functions.hpp"
#include "sql/values/logic.hpp"
#include "sql/values/storing.hpp"

namespace vex::detail::sql {
namespace {

constexpr std::size_t negligible_doubts = std::size_t{1} << 16;
constexpr std::size_t most_lookup_bytes = std::size_t{16} << 20;

bool varies(const column& operand) {
    return !operand.constant && !operand.is_null();
}

std::string title_of(const node& operation) {
    return operation.shape == form::cast ? formatted("a cast to {}", operation.word) : operation.word;
}

/// All the values that an operand may have, and each row's place among them.
struct operand_domain {
    row values;
    column places;
};

std::optional<operand_domain> domain_of_strings(const work_range& rows, const column& operand,
                                                std::size_t most) {
    operand_domain domain{{}, operand};
    if (const std::vector<std::string>* entries = operand.strings->dictionary()) {
        if (entries->size() > most) return std::nullopt;
        for (const std::string& entry : *entries)
            domain.values.push_back(operand.holds == kind::text ? value(entry)
                                                                : value(vex::sql::blob{entry}));
        return domain;
    }

    // Any other pool may have repeats, and takes a pass to find them.
    if (most < negligible_doubts) return std::nullopt;
    const column coded = narrowed(rows, operand);
    const auto [of_item, first_items] = number_strings(coded.strings->on_device());
    if (first_items.size() > most) return std::nullopt;
    const auto as_codes = [](const untyped_vector& numbers) {
        return column(kind::integer, converted(type_of<row_index>(), items_of(numbers)), false);
    };
    download(rows.resized(first_items.size()),
             {with_codes(coded.holds, as_codes(first_items), coded.strings)},
             [&](std::size_t, const value_view& item) { domain.values.push_back(value_of(item)); });
    domain.places = looked_up(coded, as_codes(of_item));
    return domain;
}

std::optional<operand_domain> domain_of(const work_range& rows, const column& operand, std::size_t most) {
    if (operand.is_string()) return domain_of_strings(rows, operand, most);
    if (operand.holds != kind::integer || operand.bounds.span() >= most) return std::nullopt;
    operand_domain domain{{}, operand};
    for (std::uint64_t offset = 0; offset <= operand.bounds.span(); ++offset)
        domain.values.emplace_back(operand.bounds.least + static_cast<std::int64_t>(offset));
    return domain;
}

/// NULL comes after the other values.
term places_in(const operand_domain& domain) {
    return formula(type_of<row_index>(),
                   formatted("return {} ? last : a - least;", null_test(domain.places, "a")),
                   {{"a", domain.places.items},
                    {"least", scalar_of(domain.places.bounds.least)},
                    {"last", scalar_of(static_cast<row_index>(domain.values.size()))}});
}

class result_lookup {
public:
    result_lookup(connection& sqlite, const node& operation, const backend::command_queue& queue)
        : sqlite_(sqlite), results_(queue, title_of(operation)) {
        std::vector<std::string> parameters;
        while (parameters.size() < operation.operands.size())
            parameters.push_back(formatted("?{}", parameters.size() + 1));
        expression_ = spell(operation, parameters);
    }

    void add(const row& arguments) {
        const value result = sqlite_.evaluate(expression_, arguments);
        bytes_ += view_of(result).bytes.size();
        if (bytes_ > most_lookup_bytes) decline("the list of a function's results is too large");
        results_.add(view_of(result));
    }

    column finish() { return results_.finish(); }

private:
    connection& sqlite_;
    std::string expression_;
    column_builder results_;
    std::size_t bytes_ = 0;
};

column result_for_each(connection& sqlite, const node& operation, const work_range& rows,
                       const std::vector<column>& operands) {
    std::vector<value_list> lists(operands.size());
    download(rows, operands,
             [&](std::size_t number, const value_view& item) { lists[number].push_back(item); });
    result_lookup lookup(sqlite, operation, rows.queue);
    row arguments(operands.size());
    for (std::size_t i = 0; i < rows.size; ++i) {
        std::ranges::transform(lists, arguments.begin(),
                               [&](const value_list& list) { return value_of(list[i]); });
        lookup.add(arguments);
    }
    return lookup.finish();
}

} // namespace

void decline_operation(const node& operation) {
    decline("the devices lack {}, unless one operand varies, over few texts or a narrow range of integers",
            title_of(operation));
}

std::optional<column> tabulate(connection& sqlite, const row_operation& call, std::size_t most) {
    const auto& [operation, operands, rows] = call;
    if (rows.is_grouped && rows.size <= most) return result_for_each(sqlite, operation, rows.all(), operands);
    const auto varying = std::ranges::find_if(operands, varies);
    if (varying == operands.end())
        return gathered(scalar_of(row_index{0}),
                        result_for_each(sqlite, operation, rows.all().resized(1), operands));

    const auto domain =
        std::ranges::count_if(operands, varies) == 1 ? domain_of(rows.all(), *varying, most) : std::nullopt;
    if (!domain) return std::nullopt;
    result_lookup lookup(sqlite, operation, rows.queue);
    row arguments;
    for (const column& operand : operands)
        arguments.push_back(operand.constant.value_or(value()));
    const auto add = [&](const value& item) {
        arguments[varying - call.operands.begin()] = item;
        lookup.add(arguments);
    };
    std::ranges::for_each(domain->values, add);
    if (varying->nullable) add({});
    return gathered(places_in(*domain), lookup.finish());
}

column settled(connection& sqlite, const row_operation& call, const partial_column& partial) {
    relation unsure{call.rows.queue, call.rows.size, {}, call.rows.keep};
    unsure.restrict_to(partial.doubtful);
    const untyped_vector doubts = unsure.kept_rows();
    if (doubts.size() == 0) return partial.items;
    if (doubts.size() > negligible_doubts + unsure.size / 4)
        decline("the devices are unsure of {} for many of its arguments", call.operation.word);

    const work_range rows = unsure.all().resized(doubts.size());
    std::vector<column> operands = call.operands;
    for (column& each : operands)
        each = gathered(items_of(doubts), each);
    const untyped_vector marks = zeros_for(unsure.all());
    raise_marks(marks, rows, doubts.items(), row_numbers(rows.size, 1));
    return chosen_from(unsure.all(), formula(marks.type(), "return mark - 1;", {{"mark", items_of(marks)}}),
                       result_for_each(sqlite, call.operation, rows, operands), partial.items);
}

} // namespace vex::detail::sql
