#include "algorithms/fft/radices.hpp"

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

constexpr unsigned largest_prime_radix = 31;

std::size_t without_factors_to(std::size_t number, std::size_t largest) {
    for (std::size_t factor = 2; factor <= largest; ++factor)
        while (number % factor == 0)
            number /= factor;
    return number;
}

bool is_butterfly_side(unsigned side) {
    return side == 1 || side == 4 || side == 8 || prime_factors(side).size() == 1;
}

/// Appends `count` radices, none above `most`, if there are such. The first is as small as it can be.
bool add_radices(std::vector<unsigned>& radices, std::size_t length, std::size_t count, unsigned most,
                 unsigned largest_composite) {
    if (count == 0) return length == 1;
    for (unsigned radix = 2; radix <= most; ++radix) {
        if (length % radix != 0 || butterfly_rows(radix) == 0) continue;
        if (radix > largest_composite && prime_factors(radix).size() > 1) continue;
        radices.push_back(radix);
        if (add_radices(radices, length / radix, count - 1, radix, largest_composite)) return true;
        radices.pop_back();
    }
    return false;
}

} // namespace

std::vector<std::size_t> prime_factors(std::size_t number) {
    std::vector<std::size_t> primes;
    for (std::size_t factor = 2; factor <= number / factor; ++factor)
        for (; number % factor == 0; number /= factor)
            primes.push_back(factor);
    if (number > 1) primes.push_back(number);
    return primes;
}

bool has_butterflies(std::size_t length) {
    return without_factors_to(length, largest_prime_radix) == 1;
}

std::size_t next_smooth(std::size_t length) {
    std::size_t best = std::bit_ceil(length);
    for (std::size_t sevens = 1; sevens < best; sevens *= 7)
        for (std::size_t fives = sevens; fives < best; fives *= 5)
            for (std::size_t odd = fives; odd < best; odd *= 3)
                best = std::min(best, odd * std::bit_ceil((length + odd - 1) / odd));
    return best;
}

std::size_t fast_length(std::size_t length) {
    const std::size_t smooth = length <= 1 ? 1 : 2 * next_smooth((length + 1) / 2);
    return std::bit_ceil(smooth) - smooth <= smooth / 8 ? std::bit_ceil(smooth) : smooth;
}

std::size_t least_padded(std::size_t length) {
    return has_butterflies(length) ? length : next_smooth(2 * length - 1);
}

// A power of two has the cheapest butterflies, fills its threads, and rounds least.
std::size_t best_padded(std::size_t length, std::size_t most, unsigned largest_radix) {
    std::size_t best = least_padded(length);
    if (best == length) return length;
    const auto cost = [&](std::size_t points) {
        return points * (radices_of(points, largest_radix).size() + 1) *
               (std::has_single_bit(points) ? 4 : 5);
    };
    const std::size_t last = std::min(most, std::bit_ceil(best));
    for (std::size_t points = next_smooth(best + 1); points <= last; points = next_smooth(points + 1))
        if (cost(points) < cost(best)) best = points;
    return best;
}

std::vector<unsigned> radices_of(std::size_t length, unsigned largest) {
    if (length == 1) return {1};
    std::vector<unsigned> radices;
    for (std::size_t count = 1; radices.empty(); ++count)
        add_radices(radices, length, count, std::max(largest, largest_prime_radix), largest);
    return radices;
}

unsigned butterfly_rows(unsigned radix) {
    if (is_butterfly_side(radix)) return radix;
    for (const unsigned rows : {4U, 2U, 3U, 5U})
        if (radix % rows == 0 && is_butterfly_side(radix / rows)) return rows;
    return 0;
}

} // namespace vex::detail
