#include "mapreduce/table.hpp"

#include "engines/for_each.hpp"
#include "mapreduce/string_cell.hpp"
#include "runtime/buffer.hpp"
#include "runtime/formula.hpp"

#include <vexil/detail/view_primitives.hpp>

namespace vex::detail::mapreduce {
namespace {

VEX_FUNCTION(std::uint64_t, words_in_heap, (const string_cell*, cells)(std::uint64_t, size)(std::uint64_t, i),
             return i < size && cells[i].size > 12 ? (cells[i].size + 7ul) / 8 : 0;);

VEX_FUNCTION(string_cell, move_string,
             (string_cell, cell)(const std::uint64_t*, from)(std::uint64_t*, to)(std::uint64_t, at), {
                 if (cell.size <= 12) return cell;
                 for (ulong k = 0; k * 8 < cell.size; ++k)
                     to[at + k] = from[cell.rest + k];
                 cell.rest = at;
                 return cell;
             });

VEX_FUNCTION(string_cell, shift_string, (string_cell, cell)(std::uint64_t, words), {
    if (cell.size > 12) cell.rest += words;
    return cell;
});

site all_of(const untyped_vector& items) {
    return {items.queue(), 0, 0, items.size()};
}

/// How much of a column has been filled.
struct column_end {
    std::size_t items = 0;
    std::size_t words = 0;

    void pass(const column& piece) {
        items += piece.items.size();
        words += piece.heap.size();
    }
};

void append_piece(const column& piece, const column& whole, column_end& end) {
    const auto copy = [](const untyped_vector& from, const untyped_vector& to, std::size_t first) {
        copy_bytes(to.queue(), from.memory(), 0, to.memory(), first * to.type()->size, from.memory().bytes());
    };
    copy(piece.heap, whole.heap, end.words);
    if (piece.heap.size() == 0 || end.words == 0)
        copy(piece.items, whole.items, end.items);
    else
        for_each(all_of(piece.items),
                 gather_term(indices(piece.items.size(), end.items), whole.items.items()),
                 apply_function(shift_string.description(), {piece.items.items(), held(end.words)}));
    end.pass(piece);
}

} // namespace

untyped_vector::untyped_vector(type_ref type, const backend::command_queue& queue, std::size_t size)
    : type_(std::move(type)),
      storage_(std::make_shared<vector_storage>(type_->size, layout::share({queue}, size))) {}

untyped_vector::untyped_vector(const backend::command_queue& queue, const term& value)
    : untyped_vector(value.type(), queue, properties_of(value).second) {
    for_each(all_of(*this), items(), value);
}

term untyped_vector::items() const {
    return {make_leaf(node_kind::vector, type_),
            {{.vector = storage_.get(), .resizable = storage_.get(), .owner = storage_}}};
}

// The leaf has the type of the items, so an empty operator gives it that of a pointer.
term untyped_vector::address() const {
    return {make_node(node_kind::prefix, make_pointer_type(type_, address_space::global, constness::writable),
                      "", {make_leaf(node_kind::pointer, type_)}),
            {{.vector = storage_.get(), .owner = storage_}}};
}

void untyped_vector::read(std::size_t first, std::size_t count, void* host) const {
    storage_->read(first, count, host, completion::blocking, storage_->shape().queues);
}

void untyped_vector::write(const void* host) const {
    storage_->write(0, size(), host, completion::blocking, storage_->shape().queues);
}

term indices(std::size_t size, std::uint64_t first) {
    const auto offset = std::make_shared<std::uint64_t>(first);
    term numbers = position_term(offset.get());
    numbers.operands.front().length = size;
    numbers.operands.front().owner = offset;
    return numbers;
}

bool is_string(const type_ref& type) {
    return type->id == type_of<bytes>()->id;
}

const type_ref& stored_type(const type_ref& type) {
    return is_string(type) ? type_of<string_cell>() : type;
}

column::column(const type_ref& of, const backend::command_queue& queue, std::size_t size, std::size_t words)
    : type(of), items(stored_type(of), queue, size), heap(type_of<std::uint64_t>(), queue) {
    require_string_room(0, words);
    if (words > 0) heap = {heap.type(), queue, words};
}

term column::view(const function_ref& function) const {
    if (!is_string(type)) return items.items();
    return apply_function(function ? function : string_at.description(),
                          {items.address(), heap.address(), indices(items.size())});
}

column column::gathered(const term& index) const {
    column chosen = *this;
    chosen.items = {items.queue(), gather_term(index, items.items())};
    return chosen;
}

column column::packed() const {
    if (heap.size() == 0) return *this;
    const std::size_t size = items.size();
    const type_ref& word = heap.type();
    const untyped_vector starts(word, items.queue(), size + 1);
    std::uint64_t words = 0;
    scan(scan_kind::exclusive,
         apply_function(words_in_heap.description(), {items.address(), held(size), indices(size + 1)}),
         starts.items(), make_operator(standard_operator::sum, word), &words);
    starts.read(size, 1, &words);

    const column tight(type, items.queue(), size, words);
    for_each(all_of(items), tight.items.items(),
             apply_function(move_string.description(),
                            {items.items(), heap.address(), tight.heap.address(), starts.items()}),
             item_weight::heavy);
    return tight;
}

std::size_t table::bytes_held() const {
    return keys.items.memory().bytes() + keys.heap.memory().bytes() + values.items.memory().bytes() +
           values.heap.memory().bytes();
}

column joined(const std::vector<column>& pieces) {
    if (pieces.size() == 1) return pieces.front();
    column_end end;
    for (const column& piece : pieces)
        end.pass(piece);
    const column whole(pieces.front().type, pieces.front().items.queue(), end.items, end.words);
    end = {};
    for (const column& piece : pieces)
        append_piece(piece, whole, end);
    return whole;
}

table joined(std::vector<table> pieces) {
    std::vector<column> keys;
    std::vector<column> values;
    for (table& piece : pieces) {
        keys.push_back(std::move(piece.keys));
        values.push_back(std::move(piece.values));
    }
    return {joined(keys), joined(values)};
}

} // namespace vex::detail::mapreduce
