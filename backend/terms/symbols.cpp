// Hands each step to the thread's keeper, once its symbols are known to be that keeper's.
#include "terms/symbol_keeper.hpp"

#include <vexil/error.hpp>

#include <atomic>

namespace vex::detail {
namespace {

symbol_keeper& keeper_of(std::initializer_list<symbol> used = {}) {
    symbol_keeper& keeper = active_trace() != nullptr ? *active_trace() : thread_recorder();
    for (const symbol& each : used)
        if (each.owner != 0 && each.owner != keeper.owner)
            throw error(
                "a symbolic value is used outside the call of the lambda, or the thread, that made it");
    return keeper;
}

} // namespace

symbol_keeper*& active_trace() {
    thread_local symbol_keeper* innermost = nullptr;
    return innermost;
}

std::uint32_t new_owner() {
    static std::atomic<std::uint32_t> owners = 0;
    return owners.fetch_add(2, std::memory_order_relaxed) + 1;
}

collector step_operands() {
    return {keeper_of().operands};
}

symbol take_step(const expr& structure, std::span<const symbol> inputs) {
    for (const symbol& input : inputs)
        keeper_of({input});
    return keeper_of().step(*structure, inputs);
}

// A recorded variable is declared where it stands, since the user may write loops around it.
symbol new_symbol(const type_ref& type) {
    return active_trace() == nullptr && is_recording() ? thread_recorder().zero(type) : symbol();
}

symbol copy_of(symbol value, const type_ref& type) {
    return value.owner == 0 ? new_symbol(type) : keeper_of({value}).copy(value);
}

void assign_symbol(symbol& target, symbol value, const type_ref& type) {
    if (target.owner == 0)
        target = copy_of(value, type);
    else
        keeper_of({target, value}).assign(target, readable(value, type));
}

symbol readable(symbol value, const type_ref& type) {
    return value.owner == 0 ? keeper_of().zero(type) : value;
}

symbol member_of(symbol whole, std::size_t offset, const type_ref& type) {
    return keeper_of({whole}).member(whole, offset, type);
}

symbol with_member(symbol whole, std::size_t offset, symbol value) {
    return keeper_of({whole, value}).with_member(whole, offset, value);
}

} // namespace vex::detail
