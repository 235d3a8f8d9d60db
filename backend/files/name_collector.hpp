// Numbers names in the order of their arrival. Finding one misses the cache three times, in the hash table,
// the list's bounds and its text, so names wait in a batch whose misses overlap.
#pragma once

#include "files/arrival_table.hpp"
#include "files/numbering.hpp"

#include <span>
#include <string_view>
#include <vector>

namespace vex::detail {

class name_collector {
public:
    name_collector(name_order order, place file) : order_(order), arrivals_(file) {}

    /// The name's number joins the column by the time of `finish`.
    [[gnu::noinline]] void add(std::string_view name, id_column& column, const place& where);

    /// Replaces the numbers in the columns by places in the ascending list that it returns.
    name_list finish(std::span<id_column> columns);

private:
    struct mention {
        std::uint64_t hash;
        id_column* column;
        place where;
    };

    /// What two spellings of one id have in common.
    std::string_view essence_of(std::string_view name) const {
        return order_ == name_order::by_value ? without_leading_zeros(name) : name;
    }

    void number_batch();

    name_order order_;
    arrival_table arrivals_;
    name_list names_;
    name_list batch_names_;
    std::vector<mention> batch_;
};

} // namespace vex::detail
