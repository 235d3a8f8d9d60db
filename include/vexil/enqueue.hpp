// Assignments on queues other than the target's own.
#pragma once

#include <vexil/backend/build_options.hpp>
#include <vexil/backend/event.hpp>
#include <vexil/error.hpp>
#include <vexil/operators.hpp>

#include <utility>

namespace vex {

namespace detail {

#define VEXIL_FOR_EACH_UPDATE(macro) \
    macro(+) macro(-) macro(*) macro(/) macro(%) macro(&) macro(|) macro(^) macro(<<) macro(>>)

/// One target that is assigned to on other queues, as `tied` is for several.
template <class Target>
class target_on_queues {
public:
    target_on_queues(Target target, queue_list queues)
        : target_(std::move(target)), queues_(std::move(queues)) {}

    template <expression_of<typename Target::value_type> E>
    const target_on_queues& operator=(const E& value) const {
        assign(lower(target_), detail::lower_operand(value), queues_);
        return *this;
    }

#define VEXIL_ENQUEUED_OPERATOR(op)                                                 \
    template <expression_or_scalar E>                                               \
    const target_on_queues& operator op##=(const E & value) const {                 \
        if constexpr (vector_node<Target>)                                          \
            *this = target_ op value;                                               \
        else                                                                        \
            update(lower(target_), detail::lower_operand(value),                    \
                   std::array{rule_for<#op, Target, node_t<const E&>>()}, queues_); \
        return *this;                                                               \
    }
    VEXIL_FOR_EACH_UPDATE(VEXIL_ENQUEUED_OPERATOR)
#undef VEXIL_ENQUEUED_OPERATOR

private:
    Target target_;
    queue_list queues_;
};

/// Makes the assignments of `Targets`, and leaves their order against other queues to the user.
template <class Targets>
class enqueued {
public:
    explicit enqueued(Targets targets) : targets_(std::move(targets)) {}
    enqueued(const enqueued&) = default;
    enqueued& operator=(const enqueued&) = delete;

#define VEXIL_ENQUEUED_OPERATOR(op)                                                         \
    template <class E>                                                                      \
        requires requires(const Targets& targets, const E& value) { targets op## = value; } \
    const enqueued& operator op##=(const E & value) const {                                 \
        const chosen_queues unordered;                                                      \
        targets_ op## = value;                                                              \
        return *this;                                                                       \
    }
    VEXIL_ENQUEUED_OPERATOR()
    VEXIL_FOR_EACH_UPDATE(VEXIL_ENQUEUED_OPERATOR)
#undef VEXIL_ENQUEUED_OPERATOR

private:
    Targets targets_;
};

#undef VEXIL_FOR_EACH_UPDATE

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
        return detail::enqueued(target.assigned_on(queues.list));
    else
        return detail::enqueued(detail::target_on_queues(detail::as_node(target), queues.list));
}

} // namespace vex
