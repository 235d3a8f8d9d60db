// The arithmetic of a transform's length: its primes, and the radices of its stages.
#pragma once

#include <cstddef>
#include <vector>

namespace vex::detail {

/// In ascending order, with repeats.
std::vector<std::size_t> prime_factors(std::size_t number);

/// Whether each of its primes has a butterfly. Any other length takes Bluestein's method.
bool has_butterflies(std::size_t length);

/// The least number from `length` on whose primes are 2, 3, 5 and 7.
std::size_t next_smooth(std::size_t length);

/// The least such number that is 1 or even, and so suits reals too. A power of two that is little longer
/// wins.
std::size_t fast_length(std::size_t length);

/// The fewest points that the stages for a line of this length can have.
std::size_t least_padded(std::size_t length);

/// The number of points from there up to `most` that is cheapest.
std::size_t best_padded(std::size_t length, std::size_t most, unsigned largest_radix);

/// As few as possible, then as even as possible, the largest first. Only a prime exceeds `largest`.
std::vector<unsigned> radices_of(std::size_t length, unsigned largest);

/// A butterfly is a grid with this many rows. Both of its sides are 1, 2, 4, 8 or an odd prime. 0 if the
/// radix has no such grid.
unsigned butterfly_rows(unsigned radix);

} // namespace vex::detail
