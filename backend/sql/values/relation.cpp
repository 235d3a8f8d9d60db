#include "sql/values/relation.hpp"

#include "sql/values/storing.hpp"
#include "terms/formula.hpp"

namespace vex::detail::sql {

void relation::restrict_to(const term& condition) {
    term both = condition;
    if (keep) both = formula(type_of<int>(), "return a & b;", {{"a", *keep}, {"b", condition}});
    keep = lightened(all(), std::move(both));
}

relation relation::gathered(const term& index, std::size_t count) const {
    relation chosen{.queue = queue, .size = count, .is_grouped = is_grouped};
    for (const auto& [name, items] : columns)
        chosen.columns[name] = count == 0 ? column() : lightened(chosen.all(), sql::gathered(index, items));
    return chosen;
}

relation relation::gathered(const untyped_vector& index) const {
    return gathered(items_of(index), index.size());
}

relation relation::part(std::size_t first, std::size_t count) const {
    return count == size ? *this : gathered(row_numbers(count, first), count);
}

untyped_vector relation::kept_rows() const {
    return keep ? rows_where(all(), *keep) : stored(all(), row_numbers(size));
}

relation relation::compacted() const {
    return keep ? gathered(kept_rows()) : *this;
}

} // namespace vex::detail::sql
