#include "columns/device_column.hpp"

#include "algorithms/each/for_each.hpp"
#include "columns/string_cell.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/views.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

work_range all_of(const untyped_vector& items) {
    return {items.queue(), 0, 0, items.size()};
}

/// How much of a column has been filled.
struct column_end {
    std::size_t items = 0;
    std::size_t words = 0;

    void pass(const device_column& stretch) {
        items += stretch.items.size();
        words += stretch.heap.size();
    }
};

void append_stretch(const device_column& stretch, const device_column& whole, column_end& end) {
    const auto copy = [](const untyped_vector& from, const untyped_vector& to, std::size_t first) {
        copy_bytes(to.queue(), from.memory(), 0, to.memory(), first * to.type()->size, from.memory().bytes());
    };
    copy(stretch.heap, whole.heap, end.words);
    if (stretch.heap.size() == 0 || end.words == 0)
        copy(stretch.items, whole.items, end.items);
    else
        for_each(
            all_of(stretch.items), gather_term(indices(stretch.items.size(), end.items), whole.items.items()),
            apply_function(cell_functions("shift_string"), {stretch.items.items(), scalar_of(end.words)}));
    end.pass(stretch);
}

} // namespace

bool is_string(const type_ref& type) {
    return type->id == type_of<bytes>()->id;
}

const type_ref& stored_type(const type_ref& type) {
    return is_string(type) ? type_of<string_cell>() : type;
}

device_column::device_column(const type_ref& of, const backend::command_queue& queue, std::size_t size,
                             std::size_t words)
    : type(of), items(stored_type(of), queue, size), heap(type_of<std::uint64_t>(), queue) {
    require_string_room(0, words);
    if (words > 0) heap = {heap.type(), queue, words};
}

term device_column::view(const function_ref& function) const {
    if (!is_string(type)) return items.items();
    return apply_function(function ? function : string_at(),
                          {items.address(), heap.address(), indices(items.size())});
}

device_column device_column::gathered(const term& index) const {
    device_column chosen = *this;
    chosen.items = evaluated(items.queue(), gather_term(index, items.items()));
    return chosen;
}

device_column device_column::packed() const {
    if (heap.size() == 0) return *this;
    const std::size_t size = items.size();
    const type_ref& word = heap.type();
    const untyped_vector starts(word, items.queue(), size + 1);
    std::uint64_t words = 0;
    scan(scan_kind::exclusive,
         apply_function(cell_functions("words_in_heap"),
                        {items.address(), scalar_of(size), indices(size + 1)}),
         starts.items(), make_operator(standard_operator::sum, word), &words);
    starts.read(size, 1, &words);

    const device_column tight(type, items.queue(), size, words);
    for_each(all_of(items), tight.items.items(),
             apply_function(cell_functions("move_string"),
                            {items.items(), heap.address(), tight.heap.address(), starts.items()}),
             item_weight::heavy);
    return tight;
}

device_column joined(std::vector<device_column> stretches) {
    if (stretches.size() == 1) return stretches.front();
    column_end end;
    for (const device_column& stretch : stretches)
        end.pass(stretch);
    const device_column whole(stretches.front().type, stretches.front().items.queue(), end.items, end.words);
    end = {};
    for (std::ranges::reverse(stretches); !stretches.empty(); stretches.pop_back())
        append_stretch(stretches.back(), whole, end);
    return whole;
}

} // namespace vex::detail
