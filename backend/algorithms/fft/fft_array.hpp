// A Fourier transform as a leaf of an expression. An assignment lets it take the rest of the expression into
// its last store, and it looks in its own source for a transform with which it makes a filter.
#pragma once

#include "algorithms/axes/computed.hpp"
#include "algorithms/fft/fft_engine.hpp"

namespace vex::detail {

class fft_array final : public computed_array {
public:
    /// `source` has the items of the problem's source. Errors name the operation.
    fft_array(const char* operation, fft_problem problem, const type_ref& real, term source);

    /// A leaf that stands for such an array.
    static term leaf(const char* operation, const fft_problem& problem, const type_ref& real,
                     const term& source);

    void compute(const vector_storage& result) const override;
    bool is_same_as(const computed_array& other) const override;
    bool store_fused(const term& target, const term& value, const array_call& call) const override;

private:
    /// Stores `finish` of each item. The operands are ready for that layout, which cuts no transform in two.
    void store(const layout& shape, const term& target, const term& finish) const;

    /// For a transform that has items on several devices.
    void compute_across(const vector_storage& result) const;

    /// A dissolved term of this size with parameter 0 for the array, if that is read only at the current
    /// index.
    std::optional<term> as_function_of_items(const term& value) const;

    /// How many transforms lie one after another, and so can be shared out.
    std::size_t batch() const;

    const char* operation_;
    fft_problem problem_;
    fft_types types_;
};

} // namespace vex::detail
