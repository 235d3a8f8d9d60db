// An expression lowered for the compiled library: its structure, and an operand for each of its slots.
#pragma once

#include <vexil/compiled/describe/expr_node.hpp>
#include <vexil/compiled/runtime/vector_storage.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace vex::detail {

struct operand; // terms/operand.hpp

/// It owns its scalars, and keeps its vectors alive.
struct term {
    term();
    explicit term(expr root);
    term(expr root, std::vector<operand> data);
    term(const term& other);
    term(term&& other) noexcept;
    term& operator=(const term& other);
    term& operator=(term&& other) noexcept;
    ~term();

    const type_ref& type() const { return structure->type; }

    expr structure;
    std::vector<operand> operands;
};

/// Keys, and the values that travel with them. Either may be a tuple.
struct records {
    term keys;
    std::optional<term> values{};
};

/// An operator, an order or an equality, with the data that it reads. The function takes the captures after
/// its two items. Each is a scalar, or an address that every queue of the call can use.
struct callable {
    callable(function_ref called = {}) : function(std::move(called)) {}
    callable(function_ref called, term data) : function(std::move(called)), captures(std::move(data)) {}

    const function_info* operator->() const { return function.get(); }
    explicit operator bool() const { return function != nullptr; }

    function_ref function;
    term captures; ///< a tuple with one operand for each member; it has no structure if there are none
};

/// What element_index has for a length if it is given none.
inline constexpr std::size_t no_length = ~std::size_t{0};

/// Receives the operands of an expression template, in the order of its slots. A node whose children do not
/// simply read their own items says so afterwards, of the operands from the `first` that they added.
struct collector {
    std::size_t count() const;

    void add_vector(const type_ref& item, const vector_storage& items) const;
    void add_pointer(const type_ref& item, const vector_storage& items) const;
    void add_scalar(const type_ref& type, const void* value) const;
    void add_position(std::uint64_t offset, std::size_t length) const;

    /// The item is stepped, or its address is taken.
    void note_address(std::size_t first, const expr_node& item) const;

    /// They may share kernel parameters with those of another expression that has this number.
    void note_tag(std::size_t first, const expr_node& tagged, std::size_t number) const;

    std::vector<operand>& operands;
    std::size_t component = 0; ///< which one to take from each multivector
};

term vector_term(const type_ref& type, const vector_storage& vector);

/// The inverse of columns_of: a lone column stands for itself.
term join_columns(const std::vector<term>& columns);

term tuple_term(const std::vector<term>& members);

/// The members of a tuple, or else the term itself.
std::vector<term> columns_of(const term& source);

/// The vector of a term that is one; the second, for a call that may give it a size.
const vector_storage& vector_of(const term& column);
vector_storage resizable_of(const term& column);

/// Item i is `source[index[i]]`, within each partition. The indices are not checked.
term gather_term(const term& index, const term& source);

} // namespace vex::detail
