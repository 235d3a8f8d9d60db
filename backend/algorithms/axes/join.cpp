// Each part is assigned to its own slice of the result.
#include "base/text.hpp"

#include <vexil/compiled/algorithms/array_views.hpp>
#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/whole_arrays.hpp>
#include <vexil/error.hpp>

namespace vex::detail {

void add_joined(const collector& into, const type_ref& type, std::vector<term> parts, join_kind kind,
                std::ptrdiff_t number) {
    const bool stacks = kind == join_kind::stack;
    const char* operation = stacks ? "stack" : "concatenate";
    if (parts.empty()) throw error(formatted("{}: there are no arrays to join", operation));
    const array_shape first = shape_of(operation, parts.front());
    const std::size_t axis = axis_named(operation, number, first.size() + (stacks ? 1 : 0));

    std::ptrdiff_t end = 0;
    std::vector<range> places;
    for (const term& part : parts) {
        const array_shape own = shape_of(operation, part);
        array_shape wanted = first;
        if (!stacks && own.size() == first.size()) wanted[axis] = own[axis];
        if (own != wanted)
            throw error(formatted("{}: the shapes {} and {} do not match; they must be equal{}", operation,
                                  text_of(first), text_of(own),
                                  stacks ? "" : formatted(", except on axis {}", axis)));
        const std::ptrdiff_t begin =
            std::exchange(end, end + (stacks ? 1 : static_cast<std::ptrdiff_t>(own[axis])));
        places.push_back(stacks ? chosen_range(begin) : range(begin, end));
    }

    array_shape shape = first;
    if (stacks) shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(axis), 0);
    shape[axis] = static_cast<std::size_t>(end);
    add_computed_array(into, type, shape, parts, [=](const vector_storage& result) {
        std::vector<range> chosen(axis + 1);
        for (std::size_t k = 0; k < parts.size(); ++k) {
            chosen.back() = places[k];
            assign(view_term(selecting(shape, chosen), array_term(type, result, shape)), parts[k]);
        }
    });
}

} // namespace vex::detail
