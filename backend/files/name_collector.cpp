#include "files/name_collector.hpp"

#include "files/id_union.hpp"
#include "files/words.hpp"

#include <array>

namespace vex::detail {
namespace {

constexpr std::size_t names_per_batch = 64;

} // namespace

void name_collector::add(std::string_view name, id_column& column, const place& where) {
    const std::string_view essence = essence_of(name);
    batch_.push_back({XXH3_64bits(essence.data(), essence.size()), &column, where});
    batch_names_.push_back(name);
    arrivals_.prefetch(batch_.back().hash);
    if (batch_.size() == names_per_batch) number_batch();
}

/// The prefetches must stay here: g++ drops the call of a function that does nothing else.
void name_collector::number_batch() {
    std::array<std::uint32_t, names_per_batch> known{};
    std::size_t count = 0;
    for (const mention& name : batch_) {
        const std::uint32_t number = arrivals_.find(name.hash);
        if (number == arrival_table::vacant) continue;
        names_.prefetch_bounds(number);
        known[count++] = number;
    }
    for (const std::uint32_t number : std::span(known).first(count)) {
        const std::string_view text = names_[number];
        __builtin_prefetch(&text.front());
        __builtin_prefetch(&text.back());
    }

    for (std::size_t i = 0; i < batch_.size(); ++i) {
        const std::string_view name = batch_names_[i];
        const std::uint32_t number = arrivals_.number_of(
            batch_[i].hash, [&](std::uint32_t at) { return essence_of(names_[at]) == essence_of(name); });
        if (number == names_.size()) names_.push_back(name);
        if (names_[number].size() != name.size()) refuse_two_spellings(names_[number], name, batch_[i].where);
        batch_[i].column->push_back(number);
    }
    batch_.clear();
    batch_names_.clear();
}

name_list name_collector::finish(std::span<id_column> columns) {
    number_batch();
    return number_names(columns, names_, order_);
}

} // namespace vex::detail
