// The passes of a radix sort over one column of keys. radix_sort.cpp chooses which to make.
#pragma once

#include "algorithms/fold/fold.hpp"
#include "algorithms/order/sort_tuning.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace vex::detail {

/// The bit offsets of some digits, in ascending order.
using digit_shifts = std::vector<std::uint32_t>;

/// Those that kernels/thread/radix_key.cl needs.
bound_recipe radix_key_constants(const type_info& number, direction way);

/// One column as the keys, and all the others as their values. A number moves as the unsigned integer of its
/// size, so that all of one size share their kernels.
records keyed_by(const records& items, std::size_t column);

enum class which_pass { first, last };

/// The first pass reads `from`, and they write to `to` and `other` in turn.
class radix_passes {
public:
    /// `to_side` is the pass that writes to `to`.
    radix_passes(const work_range& where, const records& from, const records& to, const records& other,
                 which_pass to_side, std::size_t column, direction way);

    const work_range& where() const { return where_; }
    const radix_plan& plan() const { return plan_; }
    const type_ref& key() const { return from_.keys.type(); }
    std::size_t done() const { return done_; }

    /// Where the records are after so many passes, and after those so far.
    const records& after(std::size_t passes) const { return passes == 0 ? from_ : sides_.at(1 - passes % 2); }
    const records& current() const { return after(done_); }

    /// The constants that thread/radix_key.cl needs; and those with key_t and load_key().
    const bound_recipe& digit_rules() const { return digit_rules_; }
    bound_recipe key_reader() const;

    /// The digits in which any of these bits lie.
    digit_shifts digits_among(std::uint64_t bits) const;

    /// Under `look_back` this comes before the passes, and varying_digits() may follow, which blocks.
    void count_all_digits();
    digit_shifts varying_digits() const;

    /// Comes before the first pass. More may follow those expected, but only in pairs.
    void expect(std::size_t passes);

    void move_by(std::span<const std::uint32_t> shifts);

private:
    bound_recipe mover() const;
    void sweep(std::uint32_t shift) const;
    void count_and_move(std::uint32_t shift) const;

    const work_range& where_;
    records from_;
    std::array<records, 2> sides_;
    which_pass to_side_;
    radix_plan plan_;
    std::size_t tiles_;
    type_ref count_;
    fold_operator sum_;
    bound_recipe digit_rules_;
    buffer board_;
    std::uint32_t done_ = 0;
};

} // namespace vex::detail
