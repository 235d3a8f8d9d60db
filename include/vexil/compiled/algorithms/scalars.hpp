// Results that stay on the devices, and recordings of the calls that use them.
#pragma once

#include <vexil/compiled/algorithms/fold.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

namespace vex::detail {

/// Copies stand for the same scalar.
class scalar_storage {
public:
    struct state;

    /// Its value is 0. If there are no queues, it takes those of the first expression that it is given.
    scalar_storage(const type_ref& type, const queue_list& queues);
    scalar_storage(const scalar_storage& other) noexcept;
    scalar_storage(scalar_storage&& other) noexcept;
    scalar_storage& operator=(scalar_storage other) noexcept;
    ~scalar_storage();

    /// False once it has been moved from. The calls below then throw.
    explicit operator bool() const { return static_cast<bool>(state_); }

    const std::shared_ptr<state>& shared() const;
    const queue_list& queues() const;

    /// The operand of a leaf of the kind `scalar`.
    void collect(const collector& into) const;

    void set(const void* host) const;
    void assign(term value) const;

    /// Blocks.
    void get(void* host) const;

private:
    std::shared_ptr<state> state_;
};

/// A target and its value, in an assignment that has scalars among its targets.
struct tied_column {
    const scalar_storage* scalar; ///< or null
    term vector;
    term value;
};

/// All the values are read first. Folds among them share the pass that stores the vectors, where they can.
void assign_tied(std::span<tied_column> columns);

/// How the items of an expression become one value.
struct total_kind {
    enum class method { fold, least_index, greatest_index };

    type_ref result;
    type_ref accumulator;
    function_ref finish{};          ///< from the accumulator to the result, unless they are one
    const void* identity = nullptr; ///< the result for no items, if there is one
    method by = method::fold;
};

/// A `finish`. The accumulator has a total for each lane of the result, as a pair of the first and the rest.
/// Each letter of `totals` is 'c' for a compensated sum, and 'p' for a plain total.
function_ref make_finish(const type_ref& accumulator, const type_ref& result, std::string_view totals);

/// Copies of a fold have one number, and a call computes them once.
std::uint64_t new_total_number();

/// The operand of a leaf of the kind `scalar`. The kind must never die. For an index, `op` is the order.
void add_total(const collector& into, term items, const total_kind& kind, callable op, std::uint64_t number);

/// The operand of a leaf of the kind `scalar`: how many items there are, as a float or a double.
void add_item_count(const collector& into, const type_ref& real, const term& items);

// These two leave their counts on the devices.
void copy_if_into(term items, term condition, const term& outputs, const scalar_storage& count);
void reduce_by_key_into(const keyed_values& input, const term& keys, const term& totals,
                        const scalar_storage& count);

class recorded_calls;

std::shared_ptr<recorded_calls> record_calls(const queue_list& queues, const std::function<void()>& calls);

// Both throw if there are no calls. The condition is lowered anew for each use.
void replay(recorded_calls* calls, std::size_t rounds);
std::size_t replay_while(recorded_calls* calls, const std::function<term()>& condition,
                         std::size_t most_rounds);

} // namespace vex::detail
