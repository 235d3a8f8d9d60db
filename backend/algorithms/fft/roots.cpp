#include "algorithms/fft/roots.hpp"

#include "algorithms/fft/radices.hpp"

#include <numbers>

namespace vex::detail {

// The angle is brought into the first octant in integers, which rounds nothing.
exact_complex root_of_unity(std::size_t k, std::size_t order) {
    const std::size_t quarter = 4 * (k % order) / order;
    const std::size_t rest = 4 * (k % order) % order;
    const bool is_steep = 2 * rest > order;
    const long double angle = std::numbers::pi_v<long double> / 2 *
                              static_cast<long double>(is_steep ? order - rest : rest) /
                              static_cast<long double>(order);
    const long double along = std::cos(angle);
    const long double across = 2 * rest == order ? along : std::sin(angle);
    exact_complex root = is_steep ? exact_complex(across, -along) : exact_complex(along, -across);
    for (std::size_t turned = 0; turned < quarter; ++turned)
        root = {root.imag(), -root.real()};
    return root;
}

exact_complex chirp_at(std::size_t k, std::size_t length) {
    return root_of_unity(k * k, 2 * length);
}

// Stockham's stages, as plainly as they can be written.
std::vector<exact_complex> chirp_spectrum(std::size_t length, std::size_t padded) {
    std::vector<exact_complex> points(padded);
    for (std::size_t k = 0; k < length; ++k)
        points[k] = points[(padded - k) % padded] =
            std::conj(chirp_at(k, length)) / static_cast<long double>(padded);
    std::vector<exact_complex> roots(padded);
    for (std::size_t k = 0; k < padded; ++k)
        roots[k] = root_of_unity(k, padded);

    std::size_t span = 1;
    for (const std::size_t radix : prime_factors(padded)) {
        const std::size_t joined = span * radix;
        std::vector<exact_complex> next(padded);
        for (std::size_t k = 0; k < padded; ++k)
            for (std::size_t t = 0; t < radix; ++t)
                next[k] += points[k / joined * span + k % span + t * (padded / radix)] *
                           roots[t * k % joined * (padded / joined)];
        points = std::move(next);
        span = joined;
    }
    return points;
}

} // namespace vex::detail
