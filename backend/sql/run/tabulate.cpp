// Functions that the devices lack, such as upper() or round(), are still quick where they have few distinct
// arguments: SQLite lists their results, and the rows look theirs up.
#include "sql/load/column_builder.hpp"
#include "sql/run/evaluator.hpp"
#include "terms/formula.hpp"

namespace vex::detail::sql {
namespace {

constexpr std::size_t largest_lookup = std::size_t{1} << 16;
constexpr std::size_t most_lookup_bytes = std::size_t{16} << 20;

bool varies(const column& operand) {
    return !operand.constant && !operand.is_null();
}

std::string title_of(const node& operation) {
    return operation.shape == form::cast ? formatted("a cast to {}", operation.word) : operation.word;
}

/// All the values that the operand may have, NULL last, if they are few.
std::optional<row> domain_of(const column& operand) {
    const std::vector<std::string>* entries = operand.strings ? operand.strings->dictionary() : nullptr;
    row domain;
    if (entries != nullptr) {
        for (const std::string& entry : *entries)
            domain.push_back(operand.holds == kind::text ? value(entry) : value(vex::sql::blob{entry}));
    } else if (operand.holds == kind::integer && operand.bounds.span() < largest_lookup) {
        for (std::uint64_t offset = 0; offset <= operand.bounds.span(); ++offset)
            domain.emplace_back(operand.bounds.least + static_cast<std::int64_t>(offset));
    } else {
        return std::nullopt;
    }
    if (operand.nullable) domain.emplace_back();
    return domain;
}

term places_in_domain(const column& operand, std::size_t size) {
    return formula(type_of<row_index>(), formatted("return {} ? last : a - least;", null_test(operand, "a")),
                   {{"a", operand.items},
                    {"least", scalar_of(operand.bounds.least)},
                    {"last", scalar_of(static_cast<row_index>(size - 1))}});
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

} // namespace

column tabulate(connection& sqlite, const node& operation, const std::vector<column>& operands,
                const relation& rows) {
    result_lookup lookup(sqlite, operation, rows.queue);
    if (rows.is_grouped && rows.size <= largest_lookup) {
        std::vector<row> arguments(rows.size);
        std::size_t taken = 0;
        download(rows.all(), operands, [&](std::size_t, const value_view& item) {
            arguments[taken++ % rows.size].push_back(value_of(item));
        });
        for (const row& each : arguments)
            lookup.add(each);
        return lookup.finish();
    }

    row arguments;
    for (const column& operand : operands)
        arguments.push_back(operand.constant.value_or(value()));
    const auto varying = std::ranges::find_if(operands, varies);
    if (varying == operands.end()) {
        lookup.add(arguments);
        return gathered(scalar_of(row_index{0}), lookup.finish());
    }

    const std::optional<row> domain =
        std::ranges::count_if(operands, varies) == 1 ? domain_of(*varying) : std::nullopt;
    if (!domain)
        decline(
            "the devices lack {}, unless one operand varies, over few texts or a narrow range of integers",
            title_of(operation));
    for (const value& item : *domain) {
        arguments[varying - operands.begin()] = item;
        lookup.add(arguments);
    }
    return gathered(places_in_domain(*varying, domain->size()), lookup.finish());
}

} // namespace vex::detail::sql
