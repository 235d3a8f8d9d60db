// Ways in which a radix sort does without some of its passes. All of them block.
#pragma once

#include "algorithms/order/radix_passes.hpp"

namespace vex::detail {

/// The digits in which neighbours differ; none if the keys are sorted already.
digit_shifts unsorted_digits(const radix_passes& sort);

/// Writes keys without values where two passes would, if all of them are among the `listed`, which are in
/// order. Returns whether they were. It needs chunks.
bool sort_by_counting(radix_passes& sort, const std::vector<std::uint64_t>& listed);

/// Orders the records that tie in all their digits from `shift` up, by which they are sorted. Returns false
/// if the ties were too long for that, and leaves equal keys in their order even then.
bool settle_ties(const radix_passes& sort, std::uint32_t shift);

} // namespace vex::detail
