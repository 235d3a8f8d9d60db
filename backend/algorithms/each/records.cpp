#include "algorithms/each/records.hpp"

#include "algorithms/each/for_each.hpp"
#include "base/sizes.hpp"

#include <algorithm>
#include <iterator>

namespace vex::detail {

std::vector<term> columns_of(const records& items) {
    std::vector<term> columns = columns_of(items.keys);
    if (items.values) std::ranges::move(columns_of(*items.values), std::back_inserter(columns));
    return columns;
}

term side_by_side(const records& items) {
    return join_columns(columns_of(items));
}

records join_records(const std::vector<term>& columns, std::size_t key_columns) {
    const auto values = columns.begin() + static_cast<std::ptrdiff_t>(key_columns);
    records items{join_columns({columns.begin(), values})};
    if (values != columns.end()) items.values = join_columns({values, columns.end()});
    return items;
}

std::size_t key_columns_of(const records& items) {
    return column_types(items.keys.type()).size();
}

record_bytes bytes_of(const records& items) {
    const type_info& key = *items.keys.type();
    if (!items.values) return {key.size, 0, key.size};
    const type_info& value = *items.values->type();
    return {key.size, value.size, round_up(key.size + value.size, std::max(key.alignment, value.alignment))};
}

bound_recipe record_writers(const records& output) {
    bound_recipe code;
    code.constant("HAS_VALUES", output.values.has_value());
    code.alias("key_t", output.keys.type()).writer("key", output.keys.type(), output.keys);
    if (output.values)
        code.alias("value_t", output.values->type()).writer("value", output.values->type(), *output.values);
    return code;
}

bound_recipe record_hooks(const records& input, const records& output) {
    bound_recipe code = record_writers(output);
    code.reader("key", input.keys.type(), input.keys);
    if (input.values) code.reader("value", input.values->type(), *input.values);
    return code;
}

void copy_records(const work_range& where, const records& from, const records& to) {
    const std::vector<term> sources = columns_of(from);
    const std::vector<term> targets = columns_of(to);
    for (std::size_t c = 0; c < sources.size(); ++c)
        for_each(where, targets[c], sources[c]);
}

void send_records(const records& from, std::span<const transfer> transfers, const records& to) {
    const std::vector<term> sources = columns_of(from);
    const std::vector<term> targets = columns_of(to);
    for (std::size_t c = 0; c < sources.size(); ++c)
        all_to_all(vector_of(sources[c]), transfers, vector_of(targets[c]));
}

scratch_records::scratch_records(const records& like, const layout& shape) {
    std::vector<term> columns = columns_of(like);
    for (term& column : columns)
        column = vector_term(column.type(), {column.type()->size, shape});
    items_ = join_records(columns, key_columns_of(like));
}

} // namespace vex::detail
