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
void pack(std::string& parcel, const T& value) {
    parcel.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <std::ranges::contiguous_range Items>
void pack(std::string& parcel, const Items& items) {
    pack(parcel, std::uint64_t{items.size()});
    parcel.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof *items.data());
}

// Each takes from the front of the parcel what `pack` put there.

template <plain_value T>
void unpack(std::string_view& parcel, T& value) {
    parcel.remove_prefix(parcel.copy(reinterpret_cast<char*>(&value), sizeof value));
}

template <std::ranges::contiguous_range Items>
void unpack(std::string_view& parcel, Items& items) {
    std::uint64_t size = 0;
    unpack(parcel, size);
    items.resize(size);
    parcel.remove_prefix(parcel.copy(reinterpret_cast<char*>(items.data()), size * sizeof *items.data()));
}

template <class T>
T unpacked(std::string_view& parcel) {
    T value{};
    unpack(parcel, value);
    return value;
}

} // namespace vex::detail
