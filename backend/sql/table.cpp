#include <vexil/sql/table.hpp>

#include "columns/host_column.hpp"
#include "runtime/exchange/exchange.hpp"
#include "sql/load/row_reader.hpp"
#include "sql/values/logic.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"
#include "terms/formula.hpp"

#include <functional>

namespace vex::detail::sql {
namespace {

/// The entries of an ordered column's pool.
std::vector<std::string> entries_of(const column& strings) {
    const host_column on_host(strings.strings->on_device());
    std::vector<std::string> entries(on_host.size());
    for (std::size_t code = 0; code < entries.size(); ++code)
        entries[code] = on_host[code];
    return entries;
}

column codes_in(const std::vector<std::string>& dictionary, const column& strings,
                const backend::command_queue& queue) {
    const column own = ordered(strings);
    std::vector<std::int64_t> codes;
    for (const std::string& entry : entries_of(own))
        codes.push_back(std::ranges::lower_bound(dictionary, entry) - dictionary.begin());
    return looked_up(
        own, {kind::integer, items_of(uploaded(queue, codes)), false, {0, std::ssize(dictionary) - 1}});
}

bool holds_all(const type_info& type, const column& numbers) {
    if (type.kind == type_kind::real) return true;
    const bool is_signed = type.kind == type_kind::signed_integer;
    const std::uint64_t most =
        std::numeric_limits<std::uint64_t>::max() >> (64 - 8 * type.size + (is_signed ? 1 : 0));
    const std::int64_t least = is_signed ? -static_cast<std::int64_t>(most) - 1 : 0;
    return !numbers.is_floating() && numbers.bounds.least >= least &&
           std::cmp_less_equal(numbers.bounds.most, most);
}

/// Fills the vector with an expression for each stretch.
void fill_from_stretches(const loaded_rows& rows, const vector_storage& into,
                         const std::function<term(const stretch&)>& items) {
    std::size_t first = 0;
    for (const stretch& part : rows.stretches) {
        if (part.size == 0) continue;
        const transfer whole{0, 0, part.size, first};
        all_to_all(vector_of(stored({part.queue, 0, 0, part.size}, items(part)).items()), {&whole, 1}, into);
        first += part.size;
    }
}

/// A column that is not all NULL, if a stretch has one. Throws if two stretches disagree.
column typical_of(const loaded_rows& rows, std::size_t number) {
    column typical;
    try {
        for (const stretch& part : rows.stretches) {
            require_same_class(typical, part.columns[number]);
            if (typical.is_null()) typical = part.columns[number];
        }
    } catch (const declined& reason) {
        throw error(formatted("SQL: {}: {}", rows.names[number], reason.what()));
    }
    return typical;
}

} // namespace
} // namespace vex::detail::sql

namespace vex::sql {

using namespace detail::sql;
using detail::formatted;

std::size_t table::size() const {
    std::size_t total = 0;
    for (const stretch& part : rows_->stretches)
        total += part.size;
    return total;
}

const std::vector<std::string>& table::names() const {
    return rows_->names;
}

const std::vector<backend::command_queue>& table::queues() const {
    return rows_->queues;
}

vector<int> table::nulls(column_id name) const {
    const std::size_t number = name.index_in(names());
    vector<int> flags(queues(), size());
    fill_from_stretches(*rows_, flags.storage(), [&](const stretch& part) {
        return negation(truth_column(is_present(part.columns[number]), false)).items;
    });
    return flags;
}

std::vector<std::string> table::dictionary(column_id name) const {
    const std::size_t number = name.index_in(names());
    if (const auto typical = typical_of(*rows_, number); !typical.is_string() && !typical.is_null())
        throw vex::error(formatted("SQL: {} holds numbers, so it has no dictionary", names()[number]));
    std::vector<std::string> all;
    for (const stretch& part : rows_->stretches) {
        if (part.columns[number].is_null()) continue;
        const std::vector<std::string> own = entries_of(ordered(part.columns[number]));
        const auto added = all.insert(all.end(), own.begin(), own.end());
        std::inplace_merge(all.begin(), added, all.end());
        all.erase(std::unique(all.begin(), all.end()), all.end());
    }
    return all;
}

void table::copy_column(std::size_t number, const detail::type_ref& type, const void* for_null,
                        const detail::vector_storage& into) const {
    const std::string& name = names()[number];
    const std::vector<std::string> entries =
        typical_of(*rows_, number).is_string() ? dictionary(number) : std::vector<std::string>();
    fill_from_stretches(*rows_, into, [&](const stretch& part) {
        const auto& own = part.columns[number];
        const auto items = own.is_string() ? codes_in(entries, own, part.queue) : own;
        if (!holds_all(*type, items))
            throw vex::error(formatted("SQL: {} has values that do not fit in {}", name, type->name));
        if (!items.nullable) return converted(type, items.items);
        if (for_null == nullptr)
            throw vex::error(formatted("SQL: {} has NULLs; give a value to stand for them", name));
        return detail::formula(type,
                               formatted("return {} ? for_null : ({})a;", null_test(items, "a"), type->name),
                               {{"a", items.items}, {"for_null", scalar_term(type, for_null)}});
    });
}

} // namespace vex::sql
