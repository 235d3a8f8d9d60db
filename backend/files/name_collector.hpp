// Numbers names in the order of their arrival. A short name is its own key in the hash map, so finding it
// misses the cache once. Another is found by its hash, and misses again in the list's bounds and its text.
// Names wait in a batch, so that their misses overlap.
#pragma once

#include "files/arrival_map.hpp"
#include "files/numbering.hpp"

#include <span>
#include <string_view>
#include <vector>

namespace vex::detail {

class name_collector {
public:
    name_collector(name_order order, place file) : order_(order), arrivals_(file) {}

    /// The name is not empty, and has no NUL. Its number joins the column by the time of `finish`.
    [[gnu::noinline]] void add(std::string_view name, id_column& column, const place& where);

    /// Replaces the numbers in the columns by places in the ascending list that it returns.
    name_list finish(std::span<id_column> columns);

private:
    struct mention {
        arrival_key key;
        id_column* column;
        place where;
    };

    /// What two spellings of one id have in common.
    std::string_view essence_of(std::string_view name) const {
        return order_ == name_order::by_value ? without_leading_zeros(name) : name;
    }

    std::uint32_t number_of_short(arrival_key key);
    std::uint32_t number_of_hashed(const mention& hashed, std::string_view name);
    void number_batch();

    name_order order_;
    arrival_map arrivals_;
    name_list names_;
    name_list batch_names_; ///< those that are hashed
    std::vector<mention> batch_;
};

} // namespace vex::detail
