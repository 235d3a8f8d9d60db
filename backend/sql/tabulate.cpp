#include "sql/tabulate.hpp"

#include "runtime/formula.hpp"
#include "sql/column_builder.hpp"

namespace vex::detail::sql {
namespace {

constexpr std::size_t largest_table = std::size_t{1} << 16;
constexpr std::size_t most_table_bytes = std::size_t{16} << 20;

bool varies(const column& operand) {
    return !operand.constant && !operand.is_null();
}

std::string title_of(const node& operation) {
    return operation.shape == form::cast ? concat("a cast to ", operation.word) : operation.word;
}

/// All the values that the operand may have, NULL last, if they are few.
std::optional<row> domain_of(const column& operand) {
    const std::vector<std::string>* entries = operand.strings ? operand.strings->dictionary() : nullptr;
    row domain;
    if (entries != nullptr) {
        for (const std::string& entry : *entries)
            domain.push_back(operand.holds == kind::text ? value(entry) : value(vex::sql::blob{entry}));
    } else if (operand.holds == kind::integer && operand.bounds.span() < largest_table) {
        for (std::uint64_t offset = 0; offset <= operand.bounds.span(); ++offset)
            domain.emplace_back(operand.bounds.least + static_cast<std::int64_t>(offset));
    } else {
        return std::nullopt;
    }
    if (operand.nullable) domain.emplace_back();
    return domain;
}

term places_in_domain(const column& operand, std::size_t size) {
    return formula(type_of<row_index>(), concat("return ", null_test(operand, "a"), " ? last : a - least;"),
                   {{"a", operand.items},
                    {"least", held(operand.bounds.least)},
                    {"last", held(static_cast<row_index>(size - 1))}});
}

class result_table {
public:
    result_table(connection& sqlite, const node& operation, const backend::command_queue& queue)
        : sqlite_(sqlite), results_(queue, title_of(operation)) {
        std::vector<std::string> parameters;
        while (parameters.size() < operation.operands.size())
            parameters.push_back(concat("?", parameters.size() + 1));
        expression_ = spell(operation, parameters);
    }

    void add(const row& arguments) {
        const value result = sqlite_.evaluate(expression_, arguments);
        bytes_ += cell_of(result).bytes.size();
        if (bytes_ > most_table_bytes) decline("the table of a function's results is too large");
        results_.add(cell_of(result));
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
    result_table table(sqlite, operation, rows.queue);
    if (rows.is_grouped && rows.size <= largest_table) {
        std::vector<row> arguments(rows.size);
        std::size_t taken = 0;
        download(rows.all(), operands, [&](std::size_t, const cell& item) {
            arguments[taken++ % rows.size].push_back(value_of(item));
        });
        for (const row& each : arguments)
            table.add(each);
        return table.finish();
    }

    row arguments;
    for (const column& operand : operands)
        arguments.push_back(operand.constant.value_or(value()));
    const auto varying = std::ranges::find_if(operands, varies);
    if (varying == operands.end()) {
        table.add(arguments);
        return gathered(held(row_index{0}), table.finish());
    }

    const std::optional<row> domain =
        std::ranges::count_if(operands, varies) == 1 ? domain_of(*varying) : std::nullopt;
    if (!domain)
        decline("the devices lack ", title_of(operation),
                ", unless one operand varies, over few texts or a narrow range of integers");
    for (const value& item : *domain) {
        arguments[varying - operands.begin()] = item;
        table.add(arguments);
    }
    return gathered(places_in_domain(*varying, domain->size()), table.finish());
}

} // namespace vex::detail::sql
