#include "columns/host_column.hpp"

#include <algorithm>
#include <cstring>

namespace vex::detail {

host_column::host_column(const type_ref& type)
    : type_(type), item_bytes_(stored_type(type)->size), holds_strings_(is_string(type)) {}

host_column::host_column(const device_column& on_device) : host_column(on_device.type) {
    resize(on_device.items.size(), on_device.heap.size());
    on_device.items.read(0, size(), items.data());
    on_device.heap.read(0, heap.size(), heap.data());
}

std::string_view host_column::operator[](std::size_t i) const {
    const char* item = items.data() + i * item_bytes_;
    if (!holds_strings_) return {item, item_bytes_};
    const string_cell& string = cell(i);
    return {string.size <= longest_in_cell ? item : reinterpret_cast<const char*>(&heap[string.rest]),
            string.size};
}

std::uint32_t host_column::add_to_heap(std::string_view string) {
    const std::size_t index = heap.size();
    require_string_room(string.size(), index + heap_words(string.size()));
    heap.resize(index + heap_words(string.size()));
    std::memcpy(&heap[index], string.data(), string.size());
    return static_cast<std::uint32_t>(index);
}

void host_column::push_back(std::string_view item) {
    string_cell added{.head = 0, .rest = 0, .size = static_cast<std::uint32_t>(item.size())};
    if (holds_strings_) {
        item.copy(reinterpret_cast<char*>(&added), longest_in_cell);
        if (item.size() > longest_in_cell) added.rest = add_to_heap(item);
        item = {reinterpret_cast<const char*>(&added), sizeof added};
    }
    items.insert(items.end(), item.begin(), item.end());
}

void host_column::append(const host_column& from, std::size_t begin, std::size_t end) {
    const std::size_t first = size();
    items.insert(items.end(), from.items.data() + begin * item_bytes_, from.items.data() + end * item_bytes_);
    if (from.heap.empty()) return;
    string_cell* added = reinterpret_cast<string_cell*>(items.data()) + first;
    for (std::size_t i = begin; i < end; ++i, ++added)
        if (added->size > longest_in_cell) added->rest = add_to_heap(from[i]);
}

void host_column::resize(std::size_t size, std::size_t words) {
    items.resize(size * item_bytes_);
    heap.resize(words);
}

device_column host_column::upload(const backend::command_queue& queue) const {
    const device_column on_device(type_, queue, size(), heap.size());
    on_device.items.write(items.data());
    on_device.heap.write(heap.data());
    return on_device;
}

} // namespace vex::detail
