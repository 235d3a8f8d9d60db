// An expression lowered for the compiled library: its structure, and the data that fills the slots.
#pragma once

#include <vexil/detail/expr_node.hpp>
#include <vexil/detail/vector_storage.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace vex::detail {

class deferred_vector;

/// What one slot is bound to. It points to the caller's objects, which outlive the call. The call may point
/// an input at an equal copy with another partition, so `vector` and `owner` are mutable.
struct operand {
    static constexpr std::size_t no_length = ~std::size_t{0};

    mutable const vector_storage* vector = nullptr;
    vector_storage* resizable = nullptr; ///< the same vector, if the call may give it a size
    const buffer* memory = nullptr;      ///< in place of a vector: scratch on one queue
    const void* value = nullptr;         ///< a scalar, or the 64-bit offset of a position
    std::size_t stride = 0;              ///< bytes between one partition's scalar and the next one's
    std::size_t length = no_length;      ///< the size that a position gives an expression without vectors
    mutable std::shared_ptr<const void> owner{}; ///< of what was made for this call alone
    const deferred_vector* deferred = nullptr;   ///< the vector's items are yet to be computed, by this
};

struct term {
    expr structure;
    std::vector<operand> operands;

    const type_ref& type() const { return structure->type; }
};

/// Keys, and the values that travel with them. Either may be a tuple.
struct records {
    term keys;
    std::optional<term> values{};
};

term vector_term(const type_ref& type, const vector_storage& vector);
term buffer_term(const type_ref& type, const buffer& memory);
term scalar_term(const type_ref& type, const void* value);

/// A scalar that differs by partition: `values` is an array of `type`.
term per_partition_term(const type_ref& type, const void* values);

/// Item i is `*offset + i`, counted through the whole vector.
term position_term(const std::uint64_t* offset);

/// The inverse of columns_of: a lone column stands for itself.
term join_columns(const std::vector<term>& columns);

term tuple_term(const std::vector<term>& members);

/// The members of a tuple, or else the term itself.
std::vector<term> columns_of(const term& source);

/// The vector of a term that is one; the second, if the call may give it a size.
inline const vector_storage& vector_of(const term& column) {
    return *column.operands.front().vector;
}

inline vector_storage& resizable_of(const term& column) {
    return *column.operands.front().resizable;
}

/// Item i is `source[index[i]]`, within each partition.
term gather_term(const term& index, const term& source);

} // namespace vex::detail
