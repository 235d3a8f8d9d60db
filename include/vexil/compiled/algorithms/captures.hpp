// What a lambda takes from the host, on its way to a kernel.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <memory>
#include <vector>

namespace vex::detail {

/// The address of a vector that a lambda indexes. The vector may be on several devices.
void add_indexed_vector(const collector& into, const type_ref& item, const vector_storage& items);

/// The operand of a leaf of the kind `lambda`.
void add_lambda(const collector& into, std::shared_ptr<const callable> traced);

/// Finishes a term whose structure `is_provisional`, now that its operands are known.
void complete(term& lowered);

/// The operands of the primitive that gets a callable. `spare` queues serve if none is a vector.
struct call_operands {
    std::vector<term> terms;
    queue_list spare;
};

/// Checks the captures against the call, and gives it a copy of any vector that is on several devices or is
/// also among its operands.
void prepare_captures(callable& traced, const call_operands& call);

} // namespace vex::detail
