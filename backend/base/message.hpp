// Values as bytes, on their way to another process of the same program.
#pragma once

#include <cstdint>
#include <cstring>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

namespace vex::detail {

template <class T>
concept plain_value = std::is_trivially_copyable_v<T> && !std::ranges::range<T>;

template <plain_value T>
void pack(std::string& message, const T& value) {
    message.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <std::ranges::contiguous_range Items>
void pack(std::string& message, const Items& items) {
    pack(message, std::uint64_t{items.size()});
    message.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof *items.data());
}

// Each takes from the front of the message what `pack` put there.

template <plain_value T>
void unpack(std::string_view& message, T& value) {
    message.remove_prefix(message.copy(reinterpret_cast<char*>(&value), sizeof value));
}

template <std::ranges::contiguous_range Items>
void unpack(std::string_view& message, Items& items) {
    std::uint64_t size = 0;
    unpack(message, size);
    items.resize(size);
    message.remove_prefix(message.copy(reinterpret_cast<char*>(items.data()), size * sizeof *items.data()));
}

template <class T>
T unpacked(std::string_view& message) {
    T value{};
    unpack(message, value);
    return value;
}

} // namespace vex::detail
