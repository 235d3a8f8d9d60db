// Assignments on queues other than the target's own.
#pragma once

#include <vexil/backend/build_options.hpp>
#include <vexil/backend/event.hpp>
#include <vexil/error.hpp>
#include <vexil/operators.hpp>

#include <utility>

namespace vex {

namespace detail {

template <class Target>
class enqueued {
public:
    enqueued(Target target, queue_list queues) : target_(std::move(target)), queues_(std::move(queues)) {}
    enqueued& operator=(const enqueued&) = delete;

    template <expression_of<typename Target::value_type> E>
    const enqueued& operator=(const E& value) const {
        detail::assign_node(target_, as_node(value), queues_);
        return *this;
    }

#define VEXIL_ENQUEUED_OPERATOR(op)                         \
    template <expression_or_scalar E>                       \
    const enqueued& operator op##=(const E & value) const { \
        return *this = target_ op value;                    \
    }
    VEXIL_ENQUEUED_OPERATOR(+)
    VEXIL_ENQUEUED_OPERATOR(-)
    VEXIL_ENQUEUED_OPERATOR(*)
    VEXIL_ENQUEUED_OPERATOR(/)
    VEXIL_ENQUEUED_OPERATOR(%)
    VEXIL_ENQUEUED_OPERATOR(&)
    VEXIL_ENQUEUED_OPERATOR(|)
    VEXIL_ENQUEUED_OPERATOR(^)
    VEXIL_ENQUEUED_OPERATOR(<<)
    VEXIL_ENQUEUED_OPERATOR(>>)
#undef VEXIL_ENQUEUED_OPERATOR

private:
    Target target_;
    queue_list queues_;
};

/// A multivector, or what vex::tie returns.
template <class Target>
concept several_targets = requires(Target& target, const queue_list& queues) { target.assigned_on(queues); };

} // namespace detail

/// `enqueue(queues, x) += y` runs on `queues`, which must be in the contexts of x's own, in their order.
/// Nothing orders it against the work in other queues: use events for that.
template <class Target>
    requires detail::several_targets<Target> || detail::lvalue_expression<Target&>
[[nodiscard]] auto enqueue(const detail::some_queues& queues, Target&& target) {
    if (queues.list.empty()) throw error("enqueue: the list of queues is empty; give one for each partition");
    if constexpr (detail::several_targets<Target>)
        return target.assigned_on(queues.list);
    else
        return detail::enqueued(detail::as_node(target), queues.list);
}

} // namespace vex
