#include "primitives/output_columns.hpp"

#include "primitives/aliasing.hpp"

namespace vex::detail {

output_columns::output_columns(const char* operation, std::vector<term> vectors)
    : vectors_(std::move(vectors)) {
    require_distinct(operation, vectors_);
}

bool output_columns::are_read_by(const term& input) const {
    alias_guard aliases;
    for (const term& column : vectors_)
        aliases.add_output(column, reach::elsewhere);
    return aliases.overlaps(input);
}

output_columns::scratch output_columns::allocate(const layout& shape) const {
    scratch columns;
    for (const term& column : vectors_)
        columns.emplace_back(column.type()->size, shape);
    return columns;
}

std::vector<term> output_columns::terms_of(const scratch& columns) const {
    std::vector<term> terms = vectors_;
    for (std::size_t c = 0; c < size(); ++c)
        terms[c].operands.front() = {.vector = &columns[c]};
    return terms;
}

} // namespace vex::detail
