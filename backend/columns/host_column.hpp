// A column on the host, laid out as on a device.
#pragma once

#include "columns/device_column.hpp"
#include "columns/string_cell.hpp"

#include <string_view>
#include <vector>

namespace vex::detail {

class host_column {
public:
    explicit host_column(const type_ref& type);
    explicit host_column(const device_column& on_device);

    std::size_t size() const { return items.size() / item_bytes_; }

    /// The bytes of an item, or of a string.
    std::string_view operator[](std::size_t i) const;

    /// What it takes here.
    std::size_t bytes_at(std::size_t i) const {
        return item_bytes_ + (holds_strings_ ? 8 * heap_words(cell(i).size) : 0);
    }

    void push_back(std::string_view item);
    void append(const host_column& from, std::size_t begin, std::size_t end);
    void resize(std::size_t size, std::size_t words);

    device_column upload(const backend::command_queue& queue) const;

    std::vector<char> items;
    std::vector<std::uint64_t> heap;

private:
    const string_cell& cell(std::size_t i) const {
        return reinterpret_cast<const string_cell*>(items.data())[i];
    }

    /// Returns its index.
    std::uint32_t add_to_heap(std::string_view string);

    type_ref type_;
    std::size_t item_bytes_;
    bool holds_strings_;
};

} // namespace vex::detail
