// The compiled primitives that gather items by an unsorted key.
// Each output is a vector with a `resizable` operand.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>

namespace vex::detail {

/// One end of a histogram's range, which need not fit the samples' type.
using bin_bound = std::variant<std::int64_t, std::uint64_t, double>;

/// There is a bin for each item of `counts`.
void histogram(term bins, const term& counts);
void histogram(const term& samples, const bin_bound& low, const bin_bound& high, const term& counts);

/// The same, where a bin gets the sum of its items' weights. The totals are numbers.
void histogram(term bins, term weights, const term& totals);
void histogram(const term& samples, const bin_bound& low, const bin_bound& high, const term& weights,
               const term& totals);

/// What spares a survey of the keys, which must be unsigned 64-bit words on one device. The outputs must not
/// be inputs too.
struct known_keys {
    std::size_t size;
    std::uint64_t greatest;
    std::optional<term> condition{}; ///< if it is there, only the items count for which it is not zero
};

/// Keys, which may be a tuple, and the values to fold for each distinct one.
struct grouped_values {
    term keys;
    term values;
    callable op;
    std::optional<known_keys> known{};
};

enum class group_method {
    dense,       ///< a table with a slot for each point of a grid around the keys
    hash,        ///< a table with a slot for each distinct key
    hashed_sort, ///< a sort by the ranks of the distinct keys; on one partition only
    sort
};

struct group_result {
    std::size_t groups;
    group_method method = group_method::sort;
};

/// Resizes the outputs to the number of groups. A forced method, which is for tests, is the only one that is
/// tried before the sort.
group_result reduce_by_group(grouped_values input, const term& keys, const term& totals,
                             std::optional<group_method> forced = {});

} // namespace vex::detail
