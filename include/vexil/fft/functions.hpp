// Fourier transforms of arrays, with NumPy's names and conventions, and convolutions.
#pragma once

#include <vexil/arrays/view.hpp>
#include <vexil/builtins.hpp>
#include <vexil/compiled/algorithms/fft.hpp>
#include <vexil/element_index.hpp>

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

namespace vex {

/// For a transform along one axis. The signal is cut, or padded with zeros, to `n` points.
struct fft_options {
    std::optional<std::size_t> n{};     ///< by default it follows from the source
    std::ptrdiff_t axis = -1;           ///< a negative one counts from the end
    fft_norm norm = fft_norm::backward; ///< which direction is divided by the length
};

/// For a transform along several. `s` has the signal's length on each of `axes`.
struct fftn_options {
    detail::extent_list s{};            ///< by default they follow from the source
    detail::axis_list axes{};           ///< by default all; for `fft2` and its kin, the last two
    fft_norm norm = fft_norm::backward; ///< which direction is divided by the length
};

namespace detail {

/// Integers are transformed as doubles, as in NumPy, and narrow reals as floats.
template <class E, class Part = typename complex_traits<computed_t<value_t<const E&>>>::part>
using fft_real_t = std::conditional_t<std::same_as<Part, float>, float, double>;

template <class E>
concept real_signal = expression<E> && std::is_arithmetic_v<computed_t<value_t<const E&>>>;

template <class E>
concept any_signal = real_signal<E> || (expression<E> && complex_number<value_t<const E&>>);

/// To the expression around it, an array. Each use computes it afresh.
template <class Result, class Source>
struct transform : leaf<node_kind::vector, Result, Result, vector_expression<transform<Result, Source>>> {
    static constexpr std::size_t components = Source::components;

    transform(const Source& items, fft_request wanted) : source(items), request(std::move(wanted)) {
        check_request(request);
    }

    void collect(const collector& into) const {
        add_fft(into, type_of<typename complex_traits<Result>::part>(), request,
                detail::lower_component(source, into.component));
    }

    Source source;
    fft_request request;
};

template <fft_kind Kind, class E>
using transform_of =
    transform<std::conditional_t<Kind == fft_kind::real_inverse, fft_real_t<E>, std::complex<fft_real_t<E>>>,
              node_t<const E&>>;

inline fft_request request_for(const char* operation, fft_kind kind, const fft_options& options) {
    fft_request request{operation, kind, {options.axis}, {}, options.norm};
    if (options.n) request.lengths.push_back(*options.n);
    return request;
}

inline fft_request request_for(const char* operation, fft_kind kind, const fftn_options& options,
                               const axis_list& usual_axes) {
    const axis_list& axes = options.axes.values.empty() ? usual_axes : options.axes;
    return {operation, kind, axes.values, options.s.values, options.norm};
}

template <class Signal, class Weights>
struct convolved_type {
    using real = std::common_type_t<fft_real_t<Signal>, fft_real_t<Weights>>;
    using type = std::conditional_t<real_signal<Signal> && real_signal<Weights>, real, std::complex<real>>;
};

template <class Signal, class Weights, class Result = typename convolved_type<Signal, Weights>::type>
struct convolved : leaf<node_kind::vector, Result, Result, vector_expression<convolved<Signal, Weights>>> {
    static constexpr std::size_t components = components_of<Signal, Weights>();

    void collect(const collector& into) const {
        add_convolution(into, type_of<Result>(), part, detail::lower_component(signal, into.component),
                        detail::lower_component(weights, into.component));
    }

    Signal signal;
    Weights weights;
    convolution part;
};

} // namespace detail

// Each function takes NumPy's arguments in order, as in `fft(a, 512, 0)`, or by name: `fft(a, {.axis = 0})`.

#define VEXIL_FFT_OF_AXES(name, kind, signal, ...)                                                   \
    /** The transform along several axes, as NumPy's of this name. It is an expression. */           \
    template <detail::signal E>                                                                      \
    const detail::transform_of<detail::fft_kind::kind, E> name(const E& items,                       \
                                                               const fftn_options& options = {}) {   \
        return {detail::as_node(items),                                                              \
                detail::request_for(#name, detail::fft_kind::kind, options, {__VA_ARGS__})};         \
    }                                                                                                \
    template <detail::signal E>                                                                      \
    decltype(auto) name(const E& items, const detail::extent_list& s, const detail::axis_list& axes, \
                        fft_norm norm = fft_norm::backward) {                                        \
        return vex::name(items, fftn_options{s, axes, norm});                                        \
    }                                                                                                \
    template <detail::signal E, std::convertible_to<detail::extent_list> Lengths>                    \
    decltype(auto) name(const E& items, const Lengths& s) {                                          \
        return vex::name(items, fftn_options{.s = s});                                               \
    }                                                                                                \
    template <detail::signal E, std::integral Length, std::size_t Count>                             \
        requires(Count > 1)                                                                          \
    decltype(auto) name(const E& items, const Length(&s)[Count]) {                                   \
        return vex::name(items, std::to_array(s));                                                   \
    }

#define VEXIL_FFT(name, kind, signal)                                                                 \
    /** The transform along one axis, as NumPy's of this name. It is an expression. */                \
    template <detail::signal E>                                                                       \
    const detail::transform_of<detail::fft_kind::kind, E> name(const E& items,                        \
                                                               const fft_options& options = {}) {     \
        return {detail::as_node(items), detail::request_for(#name, detail::fft_kind::kind, options)}; \
    }                                                                                                 \
    template <detail::signal E, std::integral Length>                                                 \
    decltype(auto) name(const E& items, Length n) {                                                   \
        return vex::name(items, fft_options{.n = static_cast<std::size_t>(n)});                       \
    }                                                                                                 \
    template <detail::signal E>                                                                       \
    decltype(auto) name(const E& items, std::optional<std::size_t> n, std::ptrdiff_t axis,            \
                        fft_norm norm = fft_norm::backward) {                                         \
        return vex::name(items, fft_options{n, axis, norm});                                          \
    }                                                                                                 \
    VEXIL_FFT_OF_AXES(name##2, kind, signal, -2, -1)                                                  \
    VEXIL_FFT_OF_AXES(name##n, kind, signal, )

// These define fft, fft2 and fftn, and likewise for the other three.
VEXIL_FFT(fft, forward, any_signal)
VEXIL_FFT(ifft, inverse, any_signal)
VEXIL_FFT(rfft, real_forward, real_signal)
VEXIL_FFT(irfft, real_inverse, any_signal)

#undef VEXIL_FFT
#undef VEXIL_FFT_OF_AXES

/// The frequency of each item of `fft`, in cycles per unit, for `n` samples that lie `spacing` apart.
template <std::floating_point Real = double>
decltype(auto) fftfreq(std::size_t n, Real spacing = 1) {
    const auto step = static_cast<Real>(detail::frequency_step(n, spacing));
    const auto k = vex::cast<std::ptrdiff_t>(element_index(0, n));
    const auto length = static_cast<std::ptrdiff_t>(n);
    return vex::cast<Real>(if_else(2 * k < length, k, k - length)) * step;
}

/// The same for the `n / 2 + 1` items of `rfft`.
template <std::floating_point Real = double>
decltype(auto) rfftfreq(std::size_t n, Real spacing = 1) {
    return vex::cast<Real>(element_index(0, n / 2 + 1)) *
           static_cast<Real>(detail::frequency_step(n, spacing));
}

template <std::floating_point Real = double>
decltype(auto) fftfreq(std::size_t n, std::integral auto spacing) {
    return vex::fftfreq(n, static_cast<Real>(spacing));
}

template <std::floating_point Real = double>
decltype(auto) rfftfreq(std::size_t n, std::integral auto spacing) {
    return vex::rfftfreq(n, static_cast<Real>(spacing));
}

/// Moves frequency 0 to the middle of those axes, or of all. It is a view, and copies nothing.
template <expression E>
const detail::array_view<detail::node_t<const E&>, false> fftshift(const E& spectrum,
                                                                   const detail::axis_list& axes = {}) {
    const detail::array_shape shape = vex::shape_of(spectrum);
    return {
        detail::as_node(spectrum),
        detail::shifting(shape, detail::centring_offsets(shape, axes.values, 1), detail::edge_kind::wrap)};
}

/// The view that undoes fftshift.
template <expression E>
const detail::array_view<detail::node_t<const E&>, false> ifftshift(const E& spectrum,
                                                                    const detail::axis_list& axes = {}) {
    const detail::array_shape shape = vex::shape_of(spectrum);
    return {
        detail::as_node(spectrum),
        detail::shifting(shape, detail::centring_offsets(shape, axes.values, -1), detail::edge_kind::wrap)};
}

/// The least length from `least` on that is quick to transform, real or complex.
inline std::size_t next_fast_len(std::size_t least) {
    return detail::fast_fft_length(least);
}

/// Convolves along the last axes of the signal, as many as the weights have. Its other axes are a batch.
template <detail::any_signal Signal, detail::any_signal Weights>
const detail::convolved<detail::node_t<const Signal&>, detail::node_t<const Weights&>>
convolve(const Signal& signal, const Weights& weights, convolution part = convolution::full) {
    return {{}, detail::as_node(signal), detail::as_node(weights), part};
}

} // namespace vex
