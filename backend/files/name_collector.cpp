#include "files/name_collector.hpp"

#include "files/id_union.hpp"
#include "files/words.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace vex::detail {
namespace {

constexpr std::size_t names_per_batch = 64;

/// Pads the name with zeros, which no text has. Its loads overlap, since a copy of any length is slow.
arrival_key key_of_short(std::string_view name) {
    static_assert(std::endian::native == std::endian::little);
    const auto four_before = [&](std::size_t end) {
        std::uint32_t bytes = 0;
        std::memcpy(&bytes, name.data() + end - 4, 4);
        return std::uint64_t{bytes};
    };
    const std::size_t size = name.size();
    if (size < 4) {
        const auto byte = [&](std::size_t at) {
            return std::uint64_t{static_cast<unsigned char>(name[at])} << 8 * at;
        };
        return {byte(0) | byte(size / 2) | byte(size - 1)};
    }
    const std::size_t in_head = std::min<std::size_t>(size, 8);
    return {four_before(4) | four_before(in_head) << 8 * (in_head - 4),
            static_cast<std::uint32_t>(four_before(size) >> 8 * (4 - (size - in_head)))};
}

/// It begins with a zero, unlike any short name.
arrival_key key_of_hashed(std::string_view name) {
    return {XXH3_64bits(name.data(), name.size()) << 8};
}

bool is_hashed(arrival_key key) {
    return (key.head & 0xff) == 0;
}

} // namespace

void name_collector::add(std::string_view name, id_column& column, const place& where) {
    const bool is_short = order_ == name_order::by_bytes && name.size() <= sizeof(arrival_key);
    const arrival_key key = is_short ? key_of_short(name) : key_of_hashed(essence_of(name));
    arrivals_.prefetch(key);
    batch_.push_back({key, &column, where});
    if (!is_short) batch_names_.push_back(name);
    if (batch_.size() == names_per_batch) number_batch();
}

std::uint32_t name_collector::number_of_short(arrival_key key) {
    const std::uint32_t number = arrivals_.number_of(key, arrival_map::any_entry);
    if (number == names_.size()) {
        const auto padded = std::bit_cast<std::array<char, sizeof key>>(key);
        names_.push_back({padded.begin(), std::ranges::find(padded, '\0')});
    }
    return number;
}

std::uint32_t name_collector::number_of_hashed(const mention& hashed, std::string_view name) {
    const std::uint32_t number = arrivals_.number_of(
        hashed.key, [&](std::uint32_t at) { return essence_of(names_[at]) == essence_of(name); });
    if (number == names_.size()) names_.push_back(name);
    if (names_[number].size() != name.size()) refuse_two_spellings(names_[number], name, hashed.where);
    return number;
}

/// The prefetches must stay here: g++ drops the call of a function that does nothing else.
void name_collector::number_batch() {
    std::array<std::uint32_t, names_per_batch> known{};
    std::size_t count = 0;
    for (const mention& name : batch_) {
        const std::uint32_t number = is_hashed(name.key) ? arrivals_.find(name.key) : arrival_map::vacant;
        if (number == arrival_map::vacant) continue;
        names_.prefetch_bounds(number);
        known[count++] = number;
    }
    for (const std::uint32_t number : std::span(known).first(count)) {
        const std::string_view text = names_[number];
        __builtin_prefetch(&text.front());
        __builtin_prefetch(&text.back());
    }

    for (std::size_t hashed = 0; const mention& name : batch_)
        name.column->push_back(is_hashed(name.key) ? number_of_hashed(name, batch_names_[hashed++])
                                                   : number_of_short(name.key));
    batch_.clear();
    batch_names_.clear();
}

name_list name_collector::finish(std::span<id_column> columns) {
    number_batch();
    return number_names(columns, names_, order_);
}

} // namespace vex::detail
