#include "files/id_lookup.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace vex::detail {
namespace {

class counted_id_lookup final : public id_lookup {
public:
    explicit counted_id_lookup(std::size_t count) : count_(count) {}

    std::size_t size() const override { return count_; }
    std::string id_of(std::size_t vertex) const override { return std::to_string(vertex + 1); }

    std::optional<std::uint32_t> find(std::string_view id) const override {
        const std::uint32_t value = number_in<std::uint32_t>(id).value_or(0);
        if (value == 0 || value > count_) return std::nullopt;
        return value - 1;
    }

private:
    std::size_t count_;
};

class integer_id_lookup final : public id_lookup {
public:
    integer_id_lookup(std::vector<std::uint64_t> keys, signedness kind)
        : keys_(std::move(keys)), flip_(order_flip(kind)) {}

    std::size_t size() const override { return keys_.size(); }

    std::string id_of(std::size_t vertex) const override {
        return integer_id{keys_[vertex] ^ flip_, keys_[vertex] < flip_}.text();
    }

    std::optional<std::uint32_t> find(std::string_view id) const override {
        const std::optional<integer_id> value = integer_id::parse(id);
        if (!value) return std::nullopt;
        const std::uint64_t key = value->bits ^ flip_;
        const auto found = std::ranges::lower_bound(keys_, key);
        if (found == keys_.end() || *found != key || value->is_negative != (key < flip_)) return std::nullopt;
        return found - keys_.begin();
    }

private:
    std::vector<std::uint64_t> keys_;
    std::uint64_t flip_;
};

class named_id_lookup final : public id_lookup {
public:
    named_id_lookup(name_list names, name_order order) : names_(std::move(names)), order_(order) {}

    std::size_t size() const override { return names_.size(); }
    std::string id_of(std::size_t vertex) const override { return std::string(names_[vertex]); }

    std::optional<std::uint32_t> find(std::string_view id) const override {
        const std::ranges::iota_view vertices(std::uint32_t{0}, static_cast<std::uint32_t>(size()));
        const auto found = std::ranges::partition_point(
            vertices, [&](std::uint32_t vertex) { return precedes(order_, names_[vertex], id); });
        if (found == vertices.end() || precedes(order_, id, names_[*found])) return std::nullopt;
        return *found;
    }

private:
    name_list names_;
    name_order order_;
};

class two_sided_id_lookup final : public id_lookup {
public:
    two_sided_id_lookup(vertex_ids left, vertex_ids right)
        : left_(std::move(left)), right_(std::move(right)) {}

    std::size_t size() const override { return left_.size() + right_.size(); }

    std::string id_of(std::size_t vertex) const override {
        return vertex < left_.size() ? formatted("L{}", left_[vertex])
                                     : formatted("R{}", right_[vertex - left_.size()]);
    }

    std::optional<std::uint32_t> find(std::string_view id) const override {
        if (id.starts_with('L')) return left_.find(id.substr(1));
        if (!id.starts_with('R')) return std::nullopt;
        const std::optional<std::uint32_t> found = right_.find(id.substr(1));
        if (!found) return std::nullopt;
        return left_.size() + *found;
    }

private:
    vertex_ids left_;
    vertex_ids right_;
};

} // namespace

std::optional<integer_id> integer_id::parse_signed_or_real(std::string_view text) {
    if (const auto value = number_in<std::int64_t>(text))
        return integer_id{static_cast<std::uint64_t>(*value), *value < 0};

    // Spreadsheets round integers of twelve digits or more, as in 1.23457E+11, which may merge vertices.
    const double exact_below = text.find_first_of("eE") == std::string_view::npos ? 0x1p53 : 1e11;
    const std::optional<double> real = number_in<double>(text);
    if (!real || *real != std::trunc(*real) || std::abs(*real) >= exact_below) return std::nullopt;
    return integer_id{static_cast<std::uint64_t>(static_cast<std::int64_t>(*real)), *real < 0};
}

std::string integer_id::text() const {
    return is_negative ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
}

std::string_view without_leading_zeros(std::string_view digits) {
    while (digits.size() > 1 && digits.front() == '0')
        digits.remove_prefix(1);
    return digits;
}

bool precedes(name_order order, std::string_view a, std::string_view b) {
    if (order == name_order::by_bytes) return a < b;
    a = without_leading_zeros(a);
    b = without_leading_zeros(b);
    return a.size() != b.size() ? a.size() < b.size() : a < b;
}

vertex_ids counted_ids(std::size_t count) {
    return vertex_ids(std::make_shared<counted_id_lookup>(count));
}

vertex_ids integer_ids(std::vector<std::uint64_t> keys, signedness kind) {
    return vertex_ids(std::make_shared<integer_id_lookup>(std::move(keys), kind));
}

vertex_ids named_ids(name_list names, name_order order) {
    return vertex_ids(std::make_shared<named_id_lookup>(std::move(names), order));
}

vertex_ids two_sided_ids(vertex_ids left, vertex_ids right) {
    return vertex_ids(std::make_shared<two_sided_id_lookup>(std::move(left), std::move(right)));
}

} // namespace vex::detail

namespace vex {

std::size_t vertex_ids::size() const {
    return lookup_ ? lookup_->size() : 0;
}

std::string vertex_ids::operator[](std::size_t vertex) const {
    if (vertex >= size()) throw error(detail::formatted("vertex_ids: no vertex {} among {}", vertex, size()));
    return lookup_->id_of(vertex);
}

std::optional<std::uint32_t> vertex_ids::find(std::string_view id) const {
    return lookup_ ? lookup_->find(id) : std::nullopt;
}

} // namespace vex
