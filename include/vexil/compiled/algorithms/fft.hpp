// The compiled side of Fourier transforms. Each adds the operand of a leaf that is computed by the call that
// uses it.
#pragma once

#include <vexil/compiled/algorithms/arrays.hpp>

#include <cstddef>
#include <vector>

namespace vex {

/// Which of a transform and its inverse is divided by the length. Under `ortho`, each is by its square root.
enum class fft_norm { backward, ortho, forward };

/// Which part of a convolution is wanted: all that is not 0, the middle with the longer operand's length, or
/// where one operand covers the other. A `circular` one has the signal's length, and wraps round its ends.
enum class convolution { full, same, valid, circular };

namespace detail {

enum class fft_kind { forward, inverse, real_forward, real_inverse };

/// A call in NumPy's terms.
struct fft_request {
    const char* operation;
    fft_kind kind;
    std::vector<std::ptrdiff_t> axes; ///< with none, the last for which there are lengths, or else all
    std::vector<std::size_t> lengths; ///< of the signal; with none, they follow from the source
    fft_norm norm;
};

/// Throws for what is wrong whatever the source is.
void check_request(const fft_request& request);

/// `real` is the type of a complex number's parts.
void add_fft(const collector& into, const type_ref& real, const fft_request& request, const term& source);

/// The transform of a vex::FFT.
struct planned_fft {
    /// Throws unless the queues can do it. `exponents` are -1, 1, or 0 for an axis that is not transformed.
    planned_fft(queue_list on, type_ref part, array_shape extents, std::vector<int> exponents);

    queue_list queues;
    type_ref real;
    array_shape lengths;
    std::vector<int> signs;
};

/// The source is a real, a complex number or a vector type of two lanes. The leaf's items are complex.
void add_planned_fft(const collector& into, const planned_fft& plan, const term& source);

/// That leaf, as one of those three types.
expr planned_fft_structure(const type_ref& result);

/// `item` is the type of the result.
void add_convolution(const collector& into, const type_ref& item, convolution part, const term& signal,
                     const term& weights);

/// The shift that brings frequency 0 to the middle of those axes, or of all. A `direction` of -1 undoes it.
std::vector<std::ptrdiff_t> centring_offsets(const array_shape& shape,
                                             const std::vector<std::ptrdiff_t>& axes, int direction);

/// The distance between two frequencies of a transform of `length` samples.
double frequency_step(std::size_t length, double spacing);

/// The least length from `least` on that has only small primes, and so is quick to transform.
std::size_t fast_fft_length(std::size_t least);

} // namespace detail
} // namespace vex
