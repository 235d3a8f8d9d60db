// Fourier transforms on the host, by FFTW. In long double they are the reference for the device's.
#pragma once

#include "support/checks.hpp"
#include "support/devices.hpp"

#include <vexil/fft.hpp>

#include <fftw3.h>

#include <complex>
#include <limits>
#include <mutex>
#include <numeric>
#include <random>
#include <vector>

namespace test {

using extents_t = std::vector<std::size_t>;
using exact_number = std::complex<long double>;

inline std::size_t product_of(const extents_t& shape, std::size_t first = 0) {
    return std::accumulate(shape.begin() + static_cast<std::ptrdiff_t>(first), shape.end(), std::size_t{1},
                           std::multiplies());
}

/// Reals or complex numbers, whose parts lie between -1 and 1.
template <class T>
std::vector<T> random_signal(std::size_t size, unsigned seed = 1) {
    using real = decltype(std::abs(T()));
    std::mt19937_64 engine(seed);
    const auto next = [&] {
        return static_cast<real>(std::uniform_real_distribution<double>(-1, 1)(engine));
    };
    std::vector<T> signal(size);
    for (T& item : signal) {
        item = next();
        if constexpr (!std::is_same_v<T, real>) item.imag(next());
    }
    return signal;
}

/// Transforms one axis in place, and does not scale. `sign` is that of the exponent.
template <class Real>
void fftw_along(std::vector<std::complex<Real>>& items, const extents_t& shape, std::size_t axis, int sign) {
    const auto length = static_cast<int>(shape[axis]);
    const auto stride = static_cast<int>(product_of(shape, axis + 1));
    const fftw_iodim line{length, stride, stride};
    const std::array<fftw_iodim, 2> others{
        {{static_cast<int>(items.size()) / length / stride, length * stride, length * stride},
         {stride, 1, 1}}};
    const auto run = [&](auto make, auto execute, auto destroy) {
        static std::mutex planner; // one for each precision, as FFTW has
        std::unique_lock lock(planner);
        auto* const numbers = reinterpret_cast<Real(*)[2]>(items.data());
        auto* const plan = make(1, &line, 2, others.data(), numbers, numbers, sign, FFTW_ESTIMATE);
        lock.unlock();
        execute(plan);
        lock.lock();
        destroy(plan);
    };
    if constexpr (std::is_same_v<Real, float>)
        run(fftwf_plan_guru_dft, fftwf_execute, fftwf_destroy_plan);
    else if constexpr (std::is_same_v<Real, double>)
        run(fftw_plan_guru_dft, fftw_execute, fftw_destroy_plan);
    else
        run(fftwl_plan_guru_dft, fftwl_execute, fftwl_destroy_plan);
}

/// An array on the host, with NumPy's transforms along one axis.
struct exact_array {
    template <class T>
    exact_array(extents_t extents, const std::vector<T>& host)
        : shape(std::move(extents)), items(host.begin(), host.end()) {}

    /// So many items of the axis, from `begin` on. Beyond its end they are 0.
    exact_array part(std::size_t axis, std::size_t begin, std::size_t size) const {
        const std::size_t stride = product_of(shape, axis + 1);
        exact_array cut = *this;
        cut.shape[axis] = size;
        cut.items.assign(product_of(cut.shape), 0);
        for (std::size_t i = 0; i < cut.items.size(); ++i)
            if (const std::size_t k = i / stride % size + begin; k < shape[axis])
                cut.items[i] = items[(i / stride / size * shape[axis] + k) * stride + i % stride];
        return cut;
    }

    exact_array scaled(long double factor) const {
        exact_array all = *this;
        for (exact_number& item : all.items)
            item *= factor;
        return all;
    }

    /// The other is repeated, as it is when it broadcasts along the first axes.
    exact_array times(const exact_array& other) const {
        exact_array all = *this;
        for (std::size_t i = 0; i < items.size(); ++i)
            all.items[i] *= other.items[i % other.items.size()];
        return all;
    }

    exact_array real() const {
        exact_array all = *this;
        for (exact_number& item : all.items)
            item = item.real();
        return all;
    }

    exact_array fft(std::size_t axis, int sign = -1) const {
        exact_array all = *this;
        fftw_along(all.items, shape, axis, sign);
        return all;
    }

    exact_array ifft(std::size_t axis) const { return fft(axis, 1).scaled(1.0L / shape[axis]); }
    exact_array rfft(std::size_t axis) const { return fft(axis).part(axis, 0, shape[axis] / 2 + 1); }

    exact_array irfft(std::size_t axis, std::size_t length) const {
        const std::size_t stride = product_of(shape, axis + 1);
        exact_array all = part(axis, 0, length);
        for (std::size_t i = 0; i < all.items.size(); ++i)
            if (const std::size_t k = i / stride % length; 2 * k > length)
                all.items[i] = std::conj(all.items[i - (2 * k - length) * stride]);
        return all.ifft(axis).real();
    }

    extents_t shape;
    std::vector<exact_number> items;
};

/// The same seeded items on the devices and on the host.
template <class T, std::size_t N>
struct sample_signal {
    sample_signal(const queue_list& queues, const std::array<std::size_t, N>& shape, unsigned seed = 1)
        : host(random_signal<T>(product_of({shape.begin(), shape.end()}), seed)), array(queues, shape, host),
          exact({shape.begin(), shape.end()}, host) {}

    std::vector<T> host;
    vex::multi_array<T, N> array;
    exact_array exact;
};

/// The norm of the difference over that of the reference.
template <class T>
double relative_error(const std::vector<T>& actual, const exact_array& expected) {
    long double difference = 0;
    long double whole = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) {
        difference += std::norm(exact_number(actual[i]) - expected.items[i]);
        whole += std::norm(expected.items[i]);
    }
    return static_cast<double>(std::sqrt(difference / whole));
}

/// The error is no more than a few transforms round.
template <class T>
verdict rounds_to(const std::vector<T>& actual, const exact_array& expected) {
    if (actual.size() != expected.items.size())
        return failure("there are ", actual.size(), " items, not ", expected.items.size());
    const double roundings =
        relative_error(actual, expected) / std::numeric_limits<decltype(std::abs(T()))>::epsilon();
    return roundings <= 5 ? verdict(true) : failure("the relative error is ", roundings, " epsilons");
}

/// Assigns the expression to a new array, which must get the reference's shape too.
template <std::size_t N, class E>
verdict gives(const E& value, const exact_array& expected) {
    const vex::multi_array<typename E::value_type, N> result = value;
    if (!std::ranges::equal(result.shape(), expected.shape))
        return failure("the shape is ", vex::detail::text_of(vex::shape_of(result)), ", not ",
                       vex::detail::text_of(expected.shape));
    return rounds_to(download(result.vec()), expected);
}

} // namespace test
