#include "sql/cell.hpp"

#include <bit>

namespace vex::detail::sql {

cell cell_of(const value& item) {
    if (const auto* number = std::get_if<std::int64_t>(&item)) return integer_cell(*number);
    if (const auto* number = std::get_if<double>(&item)) return real_cell(*number);
    if (const auto* text = std::get_if<std::string>(&item))
        return {.type = storage_class::text, .bytes = *text};
    if (const auto* data = std::get_if<vex::sql::blob>(&item))
        return {.type = storage_class::blob, .bytes = data->bytes};
    return {};
}

value value_of(const cell& item) {
    switch (item.type) {
    case storage_class::integer: return item.integer;
    case storage_class::real: return item.real;
    case storage_class::text: return std::string(item.bytes);
    case storage_class::blob: return vex::sql::blob{std::string(item.bytes)};
    default: return {};
    }
}

cell cell_list::operator[](std::size_t i) const {
    const std::int64_t word = words_[i];
    cell item{.type = types_[i], .integer = word, .real = std::bit_cast<double>(word)};
    if (item.is_string()) item.bytes = {bytes_.data() + starts_[word], starts_[word + 1] - starts_[word]};
    return item;
}

void cell_list::push_back(const cell& item) {
    types_.push_back(item.type);
    if (!item.is_string()) {
        words_.push_back(item.type == storage_class::real ? std::bit_cast<std::int64_t>(item.real)
                                                          : item.integer);
        return;
    }
    words_.push_back(std::ssize(starts_) - 1);
    bytes_ += item.bytes;
    starts_.push_back(bytes_.size());
}

} // namespace vex::detail::sql
