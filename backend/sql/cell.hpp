// Values on the host, as they pass between SQLite, the devices and a result.
#pragma once

#include "core/concat.hpp"

#include <vexil/sql/value.hpp>

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

namespace vex::detail::sql {

using vex::sql::row;
using vex::sql::value;

/// The devices cannot be sure of giving SQLite's answer, so SQLite is to run the statement.
class declined : public vex::error {
public:
    using vex::error::error;
};

template <class... Pieces>
[[noreturn]] void decline(const Pieces&... reason) {
    throw declined(concat(reason...));
}

/// In the order of `value`'s alternatives.
enum class storage_class : std::uint8_t { null, integer, real, text, blob };

/// A value that does not own its bytes.
struct cell {
    storage_class type = storage_class::null;
    std::int64_t integer = 0;
    double real = 0;
    std::string_view bytes{};

    bool is_string() const { return type >= storage_class::text; }
    std::int64_t bits() const {
        return type == storage_class::real ? std::bit_cast<std::int64_t>(real) : integer;
    }
};

inline cell integer_cell(std::int64_t number) {
    return {.type = storage_class::integer, .integer = number};
}

inline cell real_cell(double number) {
    return {.type = storage_class::real, .real = number};
}

cell cell_of(const value& item);
value value_of(const cell& item);

/// A column of values of any class.
class cell_list {
public:
    std::size_t size() const { return types_.size(); }

    /// Its bytes last until the next push_back.
    cell operator[](std::size_t i) const {
        const std::int64_t word = words_[i];
        cell item{.type = types_[i], .integer = word, .real = std::bit_cast<double>(word)};
        if (item.is_string()) item.bytes = {bytes_.data() + starts_[word], starts_[word + 1] - starts_[word]};
        return item;
    }

    void push_back(const cell& item) {
        types_.push_back(item.type);
        words_.push_back(item.is_string() ? std::ssize(starts_) - 1 : item.bits());
        if (!item.is_string()) return;
        bytes_ += item.bytes;
        starts_.push_back(bytes_.size());
    }

private:
    std::vector<storage_class> types_;
    std::vector<std::int64_t> words_;    ///< a number's bits, or the index of a string
    std::vector<std::size_t> starts_{0}; ///< of each string, and then the end of the last
    std::string bytes_;
};

/// What a vex::sql::result holds.
struct answer {
    std::vector<std::string> names;
    std::vector<cell_list> columns;
    bool ran_on_device = false;
    std::string explanation{};
};

} // namespace vex::detail::sql
