#include "algorithms/scalars/scalar_state.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/scalars/homes.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/recording/recorder.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace vex::detail {
namespace {

using value_origin = resident_value::origin;

/// Each kernel that reads a formula has its text and its parameters, so formulas must not grow with a loop.
constexpr std::size_t deepest_formula = 4;
constexpr std::size_t most_formula_leaves = 24;

/// Whether it is quick, and has the same bits wherever it is worked out.
bool is_exact_arithmetic(const expr& value) {
    using enum node_kind;
    constexpr std::array kinds{scalar, literal, prefix, infix, select, cast, temporary};
    constexpr std::array builtins{"sqrt", "fabs", "abs", "fmin", "fmax", "min", "max", "floor", "ceil"};
    const bool is_exact = value->kind == builtin ? std::ranges::count(builtins, value->text) > 0
                                                 : std::ranges::count(kinds, value->kind) > 0;
    const bool is_number = value->type->is_arithmetic() || value->type->kind == type_kind::boolean;
    return is_exact && (is_number || value->children.empty()) &&
           std::ranges::all_of(value->children, is_exact_arithmetic);
}

bool has_lasting_operands(const term& value, const resident_value* old) {
    const auto stands_in_the_way = [&](const operand& bound) {
        const resident_value* read = resident_in(bound);
        if (read == nullptr) return false;
        // The next replay overwrites a home. A recurrence would give its readers a new kernel at each step.
        return read->made_by == value_origin::home ? !records_work()
                                                   : read == old && read->made_by != value_origin::fold;
    };
    return std::ranges::none_of(value.operands, stands_in_the_way);
}

bool is_single_value(const operand& bound) {
    return std::holds_alternative<scalar_data>(bound.data) || resident_in(bound) != nullptr;
}

resident_data from_one_item(const type_ref& type, const queue_list& queues, term value) {
    const layout shape =
        layout_finder("assignment").size("device_scalar", 1).input("expression", value).find(queues);
    const vector_storage item(type->size, shape);
    for_each_own_part(shape.queues, [&](std::size_t part) {
        for_each(work_range::of(shape, part), vector_term(type, item), value);
    });
    return resident_of(share_with_all(item, queues), value_origin::other);
}

/// Null unless the value is a number of the host's, as it is.
const scalar_data* host_number_in(const resident_value& value, const type_ref& type) {
    const term& formula = value.formula;
    if (!value.copies.empty() || formula.structure->kind != node_kind::scalar ||
        formula.type()->id != type->id)
        return nullptr;
    return std::get_if<scalar_data>(&formula.operands.front().data);
}

} // namespace

resident_data resolve_scalar(const type_ref& type, const queue_list& queues, term value,
                             const resident_value* old) {
    if (!std::ranges::all_of(value.operands, is_single_value))
        return from_one_item(type, queues, std::move(value));

    for (const operand& bound : value.operands)
        if (const resident_value* read = resident_in(bound))
            for (const backend::command_queue& queue : queues)
                read->require_usable_on(queue);

    const bool is_exact = is_exact_arithmetic(value.structure);
    const bool waits = is_exact && has_lasting_operands(value, old);
    if (waits && value.structure->kind == node_kind::scalar && value.type()->id == type->id)
        if (const auto* same = std::get_if<resident_data>(&value.operands.front().data)) return *same;

    if (is_exact) {
        resident_data formula = resident_formula(std::move(value));
        if (waits && formula->depth <= deepest_formula && formula->leaves <= most_formula_leaves)
            return formula;
        value = resident_term(type, std::move(formula));
    }
    resident_data stored = allocate_resident(queues, type->size, value_origin::other);
    store_scalar(*stored, type, value);
    return stored;
}

void launch_alone(const backend::command_queue& queue, const bound_recipe& kernel, std::string_view entry,
                  const argument_list& arguments) {
    kernel.launch({queue, 0, 0, 1}, {schedule::two_pass, {}, variant_of(queue)}, entry, 1, arguments);
}

void store_scalars(const backend::command_queue& queue, const term& buffers, const term& values) {
    bound_recipe kernel;
    kernel.reader("value", buffers.type(), values).writer("target", buffers.type(), buffers);
    launch_alone(queue, kernel.include("device/store_scalars.cl"), "store_scalars", {});
}

void store_scalar(const resident_value& target, const type_ref& type, const term& value) {
    for (const auto& [queue, memory] : target.copies)
        store_scalars(queue, buffer_term(type, memory), value);
}

scalar_storage::scalar_storage(const type_ref& type, const queue_list& queues)
    : state_(std::make_shared<state>(state{type, queues, {}})) {
    const short_list<std::byte> zeros(type->size);
    state_->value = resident_number(type, zeros.data(), queues);
    scalar_homes::note_new(state_);
}

scalar_storage::scalar_storage(const scalar_storage&) noexcept = default;
scalar_storage::scalar_storage(scalar_storage&&) noexcept = default;
scalar_storage::~scalar_storage() = default;

scalar_storage& scalar_storage::operator=(scalar_storage other) noexcept {
    state_.swap(other.state_);
    return *this;
}

const std::shared_ptr<scalar_state>& scalar_storage::shared() const {
    if (!state_) throw error("this device_scalar has been moved from; assign to it before you use it again");
    return state_;
}

const queue_list& scalar_storage::queues() const {
    return shared()->queues;
}

void scalar_storage::collect(const collector& into) const {
    scalar_homes::note_use(shared());
    operand& added = into.operands.emplace_back();
    added.data = state_->value;
    added.type = state_->type;
    added.mark = to_handle(state_.get());
}

void scalar_storage::set(const void* host) const {
    scalar_homes::note_use(shared());
    state_->value = resident_number(state_->type, host, state_->queues);
}

void scalar_storage::get(void* host) const {
    require_unrecorded("device_scalar::get()");
    const auto& [type, queues, value, home] = *shared();
    if (const scalar_data* known = host_number_in(*value, type)) {
        std::memcpy(host, known->bytes.data(), type->size);
    } else if (!value->copies.empty()) {
        const auto& [queue, memory] = value->copies.front();
        memory.read_bytes(queue, 0, type->size, host, completion::blocking);
    } else {
        const buffer result(queues.front(), type->size, nullptr, awaited_result);
        store_scalars(queues.front(), buffer_term(type, result), resident_term(type, value));
        result.read_bytes(queues.front(), 0, type->size, host, completion::blocking);
    }
}

} // namespace vex::detail
