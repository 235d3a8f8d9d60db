// Cells of any class, end to end in one stretch of memory: the cheapest way to hand them to another thread.
#pragma once

#include "sql/cell.hpp"

#include <cstring>

namespace vex::detail::sql {

class cell_queue {
public:
    std::size_t bytes() const { return end_; }

    void push_back(const cell& item) {
        const std::size_t begin = end_;
        end_ += header_bytes + item.bytes.size();
        if (end_ > memory_.size()) grow();
        char* const to = memory_.data() + begin;
        const std::int64_t word = item.is_string() ? std::ssize(item.bytes) : item.bits();
        *to = static_cast<char>(item.type);
        std::memcpy(to + 1, &word, sizeof word);
        item.bytes.copy(to + header_bytes, item.bytes.size());
    }

    /// Gives the cells in order to `take`. The queue ends empty, and keeps its memory.
    template <class Take>
    void drain(const Take& take) {
        const char* const end = memory_.data() + end_;
        for (const char* from = memory_.data(); from != end;) {
            cell item{.type = static_cast<storage_class>(*from)};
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
