// A scalar that the host need never see: a copy of it on each device, or else a formula of other scalars,
// which each kernel that reads it works out as it starts. Either fills the slot of an ordinary scalar.
#pragma once

#include "terms/operand.hpp"

namespace vex::detail {

/// It never changes, unless it is a home, so whoever holds it may read it at any later time.
struct resident_value {
    struct copy {
        backend::command_queue queue;
        buffer memory;
    };

    enum class origin {
        fold,
        home, ///< where replays keep a device_scalar from round to round
        other
    };

    /// The copy in the queue's context. Throws if there is none.
    const buffer& copy_for(const backend::command_queue& queue) const;

    /// Throws unless kernels on that queue can read it.
    void require_usable_on(const backend::command_queue& queue) const;

    short_list<copy, 1> copies{};
    origin made_by = origin::other;

    queue_list meant_for{}; ///< of a host's number: the queues of its device_scalar
    term formula{};         ///< if there are no copies
    std::size_t depth = 0;  ///< of formulas within formulas
    std::size_t leaves = 1; ///< the kernel parameters that it takes
};

/// Memory for one item on each queue.
resident_data allocate_resident(const queue_list& queues, std::size_t bytes, resident_value::origin made_by);

/// The one item that each partition has.
resident_data resident_of(const vector_storage& copies, resident_value::origin made_by);

/// The operands must all be scalars.
resident_data resident_formula(term formula, resident_value::origin made_by = resident_value::origin::other);

/// A formula that is just a number of the host's.
resident_data resident_number(const type_ref& type, const void* number, const queue_list& meant_for);

term resident_term(const type_ref& type, resident_data value);

/// Null for any other operand.
inline const resident_value* resident_in(const operand& bound) {
    const auto* value = std::get_if<resident_data>(&bound.data);
    return value != nullptr ? value->get() : nullptr;
}

} // namespace vex::detail
