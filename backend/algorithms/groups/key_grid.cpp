#include "algorithms/groups/key_grid.hpp"

#include "algorithms/fold/reduce_engine.hpp"
#include "base/text.hpp"
#include "terms/formula.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace vex::detail {
namespace {

/// The bits of a column's least item, and how far above it the greatest is.
struct extent {
    std::uint64_t low = 0;
    std::uint64_t span = 0;
};

extent extent_of(const term& column, const layout& shape) {
    const type_ref& type = column.type();
    fold items{{make_tuple_type({type, type}), {}, {}}, {}, type->size, type->size};
    items.op.code.alias("acc_t", items.op.accumulator).include("parts/bounds_operator.cl");
    items.source.alias("key_t", type).reader("key", type, column).include("parts/bounds_source.cl");
    const std::vector<std::byte> bounds = summarise(items, shape);

    // With the sign bit flipped, the bounds of all the partitions compare as unsigned words.
    const std::uint64_t sign =
        type->kind == type_kind::signed_integer ? std::uint64_t{1} << (8 * type->size - 1) : 0;
    std::vector<std::uint64_t> words(bounds.size() / type->size);
    for (std::size_t n = 0; n < words.size(); ++n) {
        std::memcpy(&words[n], &bounds[n * type->size], type->size);
        words[n] ^= sign;
    }
    const auto [low, high] = std::ranges::minmax(words);
    return {low ^ sign, high - low};
}

bool is_integer(const term& column) {
    return column.type()->is_arithmetic() && column.type()->kind != type_kind::real;
}

} // namespace

std::optional<key_grid> key_grid::around(const term& keys, const layout& shape) {
    const std::vector<term> columns = columns_of(keys);
    if (!std::ranges::all_of(columns, is_integer)) return std::nullopt;

    key_grid grid;
    for (const term& column : columns) {
        const auto [low, span] = extent_of(column, shape);
        if (span >= std::numeric_limits<std::uint32_t>::max() / grid.points_) return std::nullopt;
        const auto length = static_cast<std::uint32_t>(span + 1);
        for (axis& earlier : grid.axes_)
            earlier.stride *= length;
        grid.axes_.push_back({column.type(), low, length});
        grid.points_ *= length;
    }
    return grid;
}

std::optional<key_grid> key_grid::up_to(std::uint64_t greatest) {
    if (greatest >= std::numeric_limits<std::uint32_t>::max()) return std::nullopt;
    key_grid grid;
    grid.points_ = greatest + 1;
    grid.axes_.push_back({type_of<std::uint64_t>(), 0, static_cast<std::uint32_t>(grid.points_)});
    return grid;
}

term key_grid::point_of(const term& keys) const {
    const type_ref& word = type_of<std::uint32_t>();
    const std::vector<term> columns = columns_of(keys);
    term point;
    for (std::size_t c = 0; c < columns.size(); ++c) {
        std::vector<named_term> arguments{{"key", columns[c]},
                                          {"low", scalar_term(axes_[c].type, &axes_[c].low)}};
        if (c > 0)
            arguments.insert(arguments.end(), {{"outer", point}, {"length", scalar_of(axes_[c].length)}});
        point = formula(word, formatted("return (uint)key - (uint)low{}", c > 0 ? " + outer * length;" : ";"),
                        arguments);
    }
    return point;
}

term key_grid::key_at(const term& points) const {
    std::vector<term> columns;
    columns.reserve(axes_.size());
    for (const axis& each : axes_) {
        const char* divided = &each == &axes_.back() ? "" : " / stride";
        const char* wrapped = &each == &axes_.front() ? "" : " % length";
        columns.push_back(formula(each.type, formatted("return low + point{}{};", divided, wrapped),
                                  {{"point", points},
                                   {"low", scalar_of(each.low)},
                                   {"stride", scalar_of(each.stride)},
                                   {"length", scalar_of(each.length)}}));
    }
    return join_columns(columns);
}

} // namespace vex::detail
