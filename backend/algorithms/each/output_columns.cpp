#include "algorithms/each/output_columns.hpp"

#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/repartition.hpp"
#include "base/text.hpp"

#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {

output_columns::output_columns(const char* operation, std::vector<term> vectors)
    : operation_(operation), vectors_(std::move(vectors)) {
    require_distinct(operation, vectors_);
}

bool output_columns::are_views() const {
    return std::ranges::all_of(vectors_, [](const term& column) { return vector_of(column).is_view(); });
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
        terms[c] = vector_term(terms[c].type(), columns[c]);
    return terms;
}

void output_columns::replace(const scratch& results, const layout& shape) const {
    for (const term& column : vectors_)
        require_room_in(operation_, vector_of(column), shape.size());
    for (std::size_t c = 0; c < size(); ++c)
        deliver(results[c], shape, resizable_of(vectors_[c]));
}

void require_room_in(const char* operation, const vector_storage& output, std::size_t items) {
    if (output.is_view() && output.size() < items)
        throw error(
            formatted("{}: there are {} results but an output has only {} items, and a sub-range cannot grow",
                      operation, items, output.size()));
}

void deliver(const vector_storage& results, const layout& shape, vector_storage output) {
    if (output.is_view()) return send_items(results, shape, output);
    std::vector<buffer> parts(shape.parts());
    for (std::size_t part = 0; part < parts.size(); ++part)
        parts[part] = results.part(part);
    output.adopt(shape, std::move(parts));
}

} // namespace vex::detail
