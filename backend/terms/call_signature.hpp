// All that the checks and the planning of an ordinary call depend on, apart from its data: the structures,
// the sizes, which operands are one or share memory, and where they begin in it. A call is ordinary if it has
// only scalars and vectors on one queue, in ordinary memory, read in step. Two calls with one signature come
// to the same launches; see launch/known_launches.hpp.
#pragma once

#include "terms/operand.hpp"

namespace vex::detail {

class call_signature {
public:
    struct number {
        std::uint64_t mark;
        const std::byte* bytes;
    };

    /// The kind of call. The terms and buffers that are added must outlive this.
    explicit call_signature(const digest& kind) { id_.add(kind); }

    /// A primitive under an order or an operator.
    call_signature(std::string_view primitive, const callable& called) {
        id_.add(primitive);
        add(called);
    }

    /// It may be null.
    void add(const callable& called) {
        if (called.captures.structure) refuse();
        id_.add(called ? called->id : digest{});
    }

    void add(const term& items);
    void add(const records& items) {
        add(items.keys);
        items.values ? add(*items.values) : add(std::uint64_t{0});
    }

    /// A null `value` stands for none.
    void add_bytes(const void* value, std::size_t bytes) {
        id_.add(std::string_view(static_cast<const char*>(value), value != nullptr ? bytes : 0));
    }

    void add(const buffer& memory);
    void add(std::uint64_t word) { id_.add(word); }

    /// Adds where the items are, and their number, but not their memory.
    void add(const layout& shape);

    void refuse() { is_ordinary_ = false; }

    /// Null unless the call is ordinary.
    const backend::command_queue* queue() const { return is_ordinary_ && has_items_ ? queue_ : nullptr; }

    /// Nothing may be added afterwards.
    digest finish(const digest& settings) { return id_.add(settings).finish(); }

    // The call's data. No two buffers are the same, though sub-ranges may share their memory.
    std::span<const buffer* const> buffers() const { return {buffers_.data(), buffers_.size()}; }
    std::span<const number> numbers() const { return {numbers_.data(), numbers_.size()}; }

private:
    void add_operand(const operand& bound);
    void add_resident(const operand& bound);

    hasher id_;
    const backend::command_queue* queue_ = nullptr;
    bool is_ordinary_ = true;
    bool has_items_ = false;
    short_list<const buffer*> buffers_;
    short_list<number> numbers_;
    short_list<const operand*> residents_;
};

} // namespace vex::detail
