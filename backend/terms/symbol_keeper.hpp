// Who notes the steps that a thread takes on symbolic values: the trace of a lambda, or else the recorder.
#pragma once

#include "terms/operand.hpp"

#include <vexil/compiled/terms/symbols.hpp>

namespace vex::detail {

/// The methods are those of <vexil/compiled/terms/symbols.hpp>, for symbols that it owns.
class symbol_keeper {
public:
    explicit symbol_keeper(std::uint32_t serial) : owner(serial) {}

    virtual symbol step(const expr_node& structure, std::span<const symbol> inputs) = 0;
    virtual symbol zero(const type_ref& type) = 0;
    virtual symbol copy(symbol value) = 0;
    virtual void assign(symbol& target, symbol value) = 0;
    virtual symbol member(symbol whole, std::size_t offset, const type_ref& type) = 0;
    virtual symbol with_member(symbol whole, std::size_t offset, symbol value) = 0;

    const std::uint32_t owner;
    std::vector<operand> operands; ///< the last are those of the coming step

protected:
    ~symbol_keeper() = default;
};

/// The innermost, or null.
symbol_keeper*& active_trace();

/// It is there even while the thread is not recording, since parameters may be declared before that.
symbol_keeper& thread_recorder();
bool is_recording();

/// A number that no living keeper has.
std::uint32_t new_owner();

} // namespace vex::detail
