// Notes the steps of a lambda, at a few words each, and finds their function by a hash of those. Only a miss
// writes any text.
#include "base/build_cache.hpp"
#include "runtime/exchange/exchange.hpp"
#include "terms/symbol_keeper.hpp"
#include "terms/tape.hpp"

#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <utility>

namespace vex::detail {
namespace {

/// Devices take as few as 1,024 bytes of arguments, and the call needs some of those. Beyond this, the
/// host's numbers go to a table, which each call uploads.
constexpr std::size_t most_captured_bytes = 256;

digest id_of(const tape& taken) {
    hasher id;
    for (const tape::step& step : taken.steps) {
        id.add(step.structure != nullptr ? step.structure->id : step.type->id);
        id.add(std::uint64_t{step.place} << 8 | static_cast<unsigned>(step.what));
        for (const std::uint32_t input : taken.inputs_of(step))
            id.add(input);
    }
    for (const std::uint32_t capture : taken.captures)
        id.add(capture);
    for (const auto& [parameter, value] : taken.stores)
        id.add(parameter).add(value);
    return id.add(taken.result).add(taken.steps.size()).finish();
}

/// Each of these operands' numbers, followed by the integer that it holds.
short_list<std::uint64_t> values_of(const short_list<std::uint32_t>& scalars,
                                    std::span<const operand> operands) {
    short_list<std::uint64_t> values;
    for (const std::uint32_t number : scalars) {
        const auto& bytes = std::get<scalar_data>(operands[number].data).bytes;
        std::uint64_t value = 0;
        std::memcpy(&value, bytes.data(), bytes.size());
        values.push_back(number);
        values.push_back(value);
    }
    return values;
}

bool is_scalar(const operand& bound) {
    return std::holds_alternative<scalar_data>(bound.data);
}

bool needs_table(std::span<const operand> operands) {
    std::size_t bytes = 0;
    for (const operand& bound : operands)
        bytes += is_scalar(bound) ? round_up(bound.type->size, 8) : 0;
    return bytes > most_captured_bytes;
}

/// Gives each device the table when a call is made. All uses of one trace on the same queues share it, so
/// they count as the same value.
class table_upload final : public preparation {
public:
    explicit table_upload(std::vector<std::byte> table) : table_(std::move(table)) {}

    void prepare(operand& bound, const layout& call) const override {
        const std::scoped_lock lock(mutex_);
        if (copies_.shape().queues != call.queues) copies_ = copy_to_each(call.queues, 1, table_);
        bound.data = copies_;
    }

private:
    std::vector<std::byte> table_;
    mutable std::mutex mutex_;
    mutable vector_storage copies_{1};
};

/// Replaces the scalars by the address of their table.
void move_to_table(std::vector<operand>& operands) {
    const std::vector<std::size_t> offsets = table_offsets(operands);
    std::vector<std::byte> table(offsets.back());
    for (std::size_t n = 0; n < operands.size(); ++n)
        if (const auto* scalar = std::get_if<scalar_data>(&operands[n].data))
            std::ranges::copy(scalar->bytes, table.data() + offsets[n]);
    std::erase_if(operands, is_scalar);
    operands.push_back({.data = vector_storage(1),
                        .type = type_of<std::uint8_t>(),
                        .reads = reading::any_copy,
                        .is_pointer = true,
                        .pending = std::make_shared<table_upload>(std::move(table))});
}

/// A compiler divides by a literal many times faster. C++ does not tell literals from variables, so the
/// divisors of the first call are taken for literals, and a call with others gets the general function.
struct known_function {
    traced_function general;
    function_ref with_divisors{};
    std::vector<std::uint64_t> divisors{};
};

} // namespace

class trace::keeper final : public symbol_keeper {
public:
    keeper() : symbol_keeper(new_owner()), outer_(std::exchange(active_trace(), this)) {
        operands.reserve(4);
    }
    keeper(const keeper&) = delete;
    keeper& operator=(const keeper&) = delete;
    ~keeper() { active_trace() = outer_; }

    symbol add(tape::step step, std::span<const symbol> inputs = {}) {
        step.first_input = static_cast<std::uint32_t>(taken.inputs.size());
        step.inputs = static_cast<std::uint32_t>(inputs.size());
        for (const symbol& input : inputs)
            taken.inputs.push_back(input.owner == 0 ? tape::no_input : input.number);
        taken.steps.push_back(step);
        return {owner, static_cast<std::uint32_t>(taken.steps.size() - 1)};
    }

    symbol step(const expr_node& structure, std::span<const symbol> inputs) override {
        if (structure.kind == node_kind::parameter) return inputs.front();
        const auto first = static_cast<std::uint32_t>(taken.captures.size());
        number_new_operands();
        if (taken.captures.size() - first != structure.slots) refuse_operand();
        return add({tape::action::operation, structure.type.get(), &structure, first}, inputs);
    }

    symbol zero(const type_ref& type) override { return add({tape::action::zero, type.get()}); }
    symbol copy(symbol value) override { return value; }
    void assign(symbol& target, symbol value) override { target = value; }

    symbol member(symbol whole, std::size_t offset, const type_ref& type) override {
        return add({tape::action::member, type.get(), nullptr, static_cast<std::uint32_t>(offset)},
                   {&whole, 1});
    }

    symbol with_member(symbol whole, std::size_t offset, symbol value) override {
        if (stands_in(whole.number, offset, taken.steps[value.number])) return whole;
        const type_info* type = taken.steps[whole.number].type;
        return add({tape::action::with_member, type, nullptr, static_cast<std::uint32_t>(offset)},
                   std::array{whole, value});
    }

    tape taken;

private:
    [[noreturn]] static void refuse_operand() {
        throw error(
            "a lambda can use numbers, device scalars and a vector's items, as in x[i]; pass a whole vector, "
            "a fold or element_index() as an argument");
    }

    /// A vector that has been captured before keeps its number.
    void number_new_operands() {
        for (auto next = operands.begin() + numbered_; next != operands.end();) {
            const bool is_number = is_scalar(*next) || std::holds_alternative<resident_data>(next->data);
            if (!next->is_pointer && (!is_number || next->pending)) refuse_operand();
            const auto is_same = [&](const operand& earlier) { return earlier.is_same_as(*next); };
            const auto known = next->is_pointer ? std::find_if(operands.begin(), next, is_same) : next;
            taken.captures.push_back(static_cast<std::uint32_t>(known - operands.begin()));
            next = known == next ? next + 1 : operands.erase(next);
        }
        numbered_ = std::ssize(operands);
    }

    /// Whether the value is what `whole` has at that offset already.
    bool stands_in(std::uint32_t whole, std::size_t offset, const tape::step& value) const {
        if (value.what != tape::action::member || value.place != offset) return false;
        while (whole != taken.inputs_of(value).front()) {
            const tape::step& change = taken.steps[whole];
            if (change.what != tape::action::with_member || change.place == offset) return false;
            whole = taken.inputs_of(change).front();
        }
        return true;
    }

    symbol_keeper* outer_;
    std::ptrdiff_t numbered_ = 0;
};

trace::trace() : keeper_(std::make_unique<keeper>()) {}
trace::~trace() = default;

symbol trace::parameter(const type_ref& type) {
    return keeper_->add({tape::action::parameter, type.get()});
}

void trace::store(symbol item, symbol value) {
    if (value != item) keeper_->taken.stores.push_back({item.number, value.number});
}

callable trace::finish(symbol result, bool is_stateless) {
    tape& taken = keeper_->taken;
    std::vector<operand>& operands = keeper_->operands;
    taken.result = result.number;

    const bool has_table = needs_table(operands);
    const auto literals =
        is_stateless && !has_table ? divisors(taken, operands) : short_list<std::uint32_t>();
    const auto write = [&] {
        known_function made{
            write_function(taken, operands, has_table ? number_source::table : number_source::arguments)};
        if (!literals.empty()) {
            made.with_divisors = write_function(taken, operands, number_source::literal_divisors).function;
            const auto values = values_of(literals, operands);
            made.divisors.assign(values.begin(), values.end());
        }
        return std::make_shared<const known_function>(std::move(made));
    };
    const auto known = memoised(write, id_of(taken), is_stateless);

    const bool has_literals =
        !literals.empty() && std::ranges::equal(known->divisors, values_of(literals, operands));
    if (has_table) move_to_table(operands);
    return {has_literals ? known->with_divisors : known->general.function,
            {known->general.captures, std::move(operands)}};
}

} // namespace vex::detail
