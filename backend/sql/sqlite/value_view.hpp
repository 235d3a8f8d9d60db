// Values on the host, as they pass between SQLite, the devices and a result.
#pragma once

#include "base/text.hpp"

#include <vexil/sql/value.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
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

template <class... Values>
[[noreturn]] void decline(format_of<Values...> reason, const Values&... values) {
    throw declined(formatted<Values...>(reason, values...));
}

enum class summation { plain, compensated };

/// In the order of `value`'s alternatives.
enum class storage_class : std::uint8_t { null, integer, real, text, blob };

/// A value that does not own its bytes.
struct value_view {
    storage_class type = storage_class::null;
    std::int64_t integer = 0;
    double real = 0;
    std::string_view bytes{};

    bool is_string() const { return type >= storage_class::text; }
    std::int64_t bits() const {
        return type == storage_class::real ? std::bit_cast<std::int64_t>(real) : integer;
    }
};

inline value_view integer_view(std::int64_t number) {
    return {.type = storage_class::integer, .integer = number};
}

inline value_view real_view(double number) {
    return {.type = storage_class::real, .real = number};
}

value_view view_of(const value& item);
value value_of(const value_view& item);

/// A column of values of any class.
class value_list {
public:
    std::size_t size() const { return types_.size(); }

    /// Its bytes last until the next push_back.
    value_view operator[](std::size_t i) const {
        const std::int64_t word = words_[i];
        value_view item{.type = types_[i], .integer = word, .real = std::bit_cast<double>(word)};
        if (item.is_string()) item.bytes = {bytes_.data() + starts_[word], starts_[word + 1] - starts_[word]};
        return item;
    }

    void push_back(const value_view& item) {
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
    std::vector<value_list> columns;
    bool ran_on_device = false;
    std::string explanation{};
};

/// Values of any class, end to end in memory: the cheapest way to hand them to another thread.
class value_queue {
public:
    std::size_t bytes() const { return end_; }

    void push_back(const value_view& item) {
        const std::size_t begin = end_;
        end_ += header_bytes + item.bytes.size();
        if (end_ > memory_.size()) grow();
        char* const to = memory_.data() + begin;
        const std::int64_t word = item.is_string() ? std::ssize(item.bytes) : item.bits();
        *to = static_cast<char>(item.type);
        std::memcpy(to + 1, &word, sizeof word);
        item.bytes.copy(to + header_bytes, item.bytes.size());
    }

    /// Gives the values in order to `take`. The queue ends empty, and keeps its memory.
    template <class Take>
    void drain(const Take& take) {
        const char* const end = memory_.data() + end_;
        for (const char* from = memory_.data(); from != end;) {
            value_view item{.type = static_cast<storage_class>(*from)};
            std::memcpy(&item.integer, from + 1, sizeof item.integer);
            item.real = std::bit_cast<double>(item.integer);
            if (item.is_string()) item.bytes = {from + header_bytes, static_cast<std::size_t>(item.integer)};
            from += header_bytes + item.bytes.size();
            take(item);
        }
        end_ = 0;
    }

private:
    /// The class, and a number's bits or a string's size.
    static constexpr std::size_t header_bytes = 1 + sizeof(std::int64_t);

    [[gnu::noinline]] void grow() { memory_.resize(end_ + memory_.size()); }

    std::vector<char> memory_;
    std::size_t end_ = 0;
};

} // namespace vex::detail::sql
