// The checks that every primitive makes before it changes anything.
#pragma once

#include "runtime/exchange/shared_call.hpp"
#include "terms/operand.hpp"

#include <initializer_list>
#include <utility>
#include <vector>

namespace vex::detail {

/// Finds the size and queues that a call's operands share, and throws if they do not. It then makes the
/// inputs ready for a kernel: it does their pending work, and points any that is partitioned unlike the rest
/// at a copy.
class layout_finder {
public:
    explicit layout_finder(const char* operation);

    /// A primitive may evaluate an item twice, so it refuses inputs that change vectors.
    layout_finder& input(const char* name, term& items);
    layout_finder& input(records& items);

    /// An input that is evaluated once, and so may use ++ and --.
    layout_finder& input_with_effects(const char* name, term& items);

    /// A size that comes from no operand.
    layout_finder& size(const char* name, std::size_t items);

    /// Vectors that are stored to. Those that have no queues yet are left out; size_targets() gives them the
    /// layout.
    layout_finder& target(const char* name, const term& vectors);

    /// The same for anything that can be assigned to.
    layout_finder& assigned(const char* name, term& items);

    /// `spare` queues, or else the current context's, serve if no operand is a vector.
    layout find(const queue_list& spare = {}) const;

    /// For a call whose operands have several sizes, but must all be in the contexts of `queues`.
    layout find_on(const queue_list& queues) const;

    /// For a call that runs on `queues`, if there are any, in place of the operands' own.
    layout find_enqueued(const queue_list& queues) const;

    void size_targets(const layout& shape) const;

private:
    void add(const char* name, const operand& bound, bool is_stored_to);
    void require_same_axes(const char* name, const term& items);
    void add_input(const char* name, operand& bound);
    layout choose(const queue_list& spare) const;
    void prepare(const layout& shape) const;
    void require_scalars_on(const queue_list& queues) const;
    void enter_call(const layout& shape) const;

    const char* operation_;
    short_list<std::pair<const char*, const term*>, 4> terms_;
    bool may_give_host_a_result_ = false;
    const char* sized_by_ = nullptr;
    std::size_t size_ = 0;
    const layout* shape_ = nullptr;
    const layout* written_ = nullptr;      ///< the first of those on several devices that are stored to
    const layout* whole_ = nullptr;        ///< likewise, of those that are no sub-ranges
    short_list<const layout*, 4> indexed_; ///< of vectors of which any item may be read
    short_list<const layout*, 4> copied_;  ///< of those whose partitions are each read on their own
    short_list<operand*, 4> unready_;      ///< inputs with pending work, or on several devices
    short_list<const vector_storage*, 4> unsized_;
    std::vector<std::size_t> axes_; ///< the shape of the inputs that have several
    bool reads_from_nothing_ = false;
    std::optional<std::size_t> spare_size_; ///< of positions that yield
};

[[noreturn]] void throw_needs_one_device(const char* operation, std::size_t devices);

/// Throws if the value of an assignment reads a target that has no queues yet.
void require_old_items(const vector_storage& unsized, const term& value);

/// Enters its structure, and what each slot is bound to.
void enter_term(shared_call& call, const char* name, const term& items);

/// Those of the first vector that has any, or else the current context's.
queue_list first_queues(std::initializer_list<const term*> operands);

/// Waits for the queues that did the work if an output, which is a vector, lives on others that would not.
void hand_over(const layout& work, const std::vector<term>& outputs);

/// Throws unless the integer type can hold every number below `end`.
void require_indices_below(const char* operation, const type_info& index, std::size_t end);

} // namespace vex::detail
