// Roots of unity, in more digits than a device has. They set a transform's error.
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace vex::detail {

using exact_complex = std::complex<long double>;

/// exp(-2 pi i k / order). Those that should be equal but for signs and the order of their parts are.
exact_complex root_of_unity(std::size_t k, std::size_t order);

/// exp(-pi i k^2 / length)
exact_complex chirp_at(std::size_t k, std::size_t length);

/// The transform of the conjugate chirp, wrapped round `padded` points, and divided by that number.
std::vector<exact_complex> chirp_spectrum(std::size_t length, std::size_t padded);

} // namespace vex::detail
