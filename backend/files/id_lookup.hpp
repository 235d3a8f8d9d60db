// The lookups behind `vertex_ids`, one for each way in which files name vertices.
#pragma once

#include "base/huge_pages.hpp"
#include "files/words.hpp"

#include <vexil/graph/file.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vex::detail {

/// So that the count fits 32 bits, and one value stays free to mean "no vertex".
inline constexpr std::size_t most_file_vertices = UINT32_MAX - 1;

class id_lookup {
public:
    virtual ~id_lookup() = default;
    virtual std::size_t size() const = 0;
    virtual std::string id_of(std::size_t vertex) const = 0;
    virtual std::optional<std::uint32_t> find(std::string_view id) const = 0;
};

/// An integer from -2^63 to 2^64 - 1.
struct integer_id {
    std::uint64_t bits = 0;
    bool is_negative = false;

    /// Also takes the 12.0 and 1e+05 that programs write when they keep integers as reals.
    static std::optional<integer_id> parse(std::string_view text) {
        if (const auto value = number_in<std::uint64_t>(text)) return integer_id{*value, false};
        return parse_signed_or_real(text);
    }
    static std::optional<integer_id> parse_signed_or_real(std::string_view text);

    std::string text() const;
};

enum class signedness { unsigned_ids, signed_ids };

/// Flipping these bits makes ids sort as unsigned numbers.
constexpr std::uint64_t order_flip(signedness kind) {
    return kind == signedness::signed_ids ? std::uint64_t{1} << 63 : 0;
}

/// Texts, packed end to end.
class name_list {
public:
    std::size_t size() const { return bounds_.size() - 1; }
    std::string_view operator[](std::size_t i) const {
        return {text_.data() + bounds_[i], bounds_[i + 1] - bounds_[i]};
    }

    void push_back(std::string_view name) {
        if (text_.size() + name.size() > text_.capacity())
            reserve_huge(text_, 2 * text_.size() + name.size());
        text_.insert(text_.end(), name.begin(), name.end());
        push_back_huge(bounds_, text_.size());
    }

    void prefetch_bounds(std::size_t i) const { __builtin_prefetch(&bounds_[i]); }

    void clear() {
        text_.clear();
        bounds_.resize(1);
    }

private:
    std::vector<char> text_;
    std::vector<std::size_t> bounds_{0};
};

/// `by_value` is for strings of digits, of any length.
enum class name_order { by_bytes, by_value };

std::string_view without_leading_zeros(std::string_view digits);
bool precedes(name_order order, std::string_view a, std::string_view b);

/// The ids 1 to `count`, which take no memory.
vertex_ids counted_ids(std::size_t count);

/// `keys` ascend, and are the ids with their `order_flip` applied.
vertex_ids integer_ids(std::vector<std::uint64_t> keys, signedness kind);

/// `names` ascend.
vertex_ids named_ids(name_list names, name_order order);

/// Those of one side with "L" before them, then those of the other with "R".
vertex_ids two_sided_ids(vertex_ids left, vertex_ids right);

} // namespace vex::detail
