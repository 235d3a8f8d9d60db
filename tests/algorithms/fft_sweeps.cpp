// Fourier transforms of many lengths and shapes. Nearly all the time goes to compiling, so every core has a
// thread.
#include "support/spectra.hpp"

#include <atomic>
#include <future>
#include <sstream>
#include <thread>

using namespace test;

namespace {

/// Fails with what each trial returns, unless that is nothing.
void run_trials(std::size_t count, const std::function<std::string(std::size_t)>& trial) {
    std::vector<std::string> complaints(count);
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> workers(std::thread::hardware_concurrency());
    for (auto& worker : workers)
        worker = std::async(std::launch::async, [&] {
            for (std::size_t n = next++; n < count; n = next++)
                complaints[n] = trial(n);
        });
    for (auto& worker : workers)
        worker.get();
    for (const std::string& complaint : complaints)
        BOOST_TEST(complaint.empty(), complaint);
}

/// The limit is twice the error of FFTW, in the same precision and on the same items.
template <class Real, class T>
std::string beside_fftw(const char* what, const vex::multi_array<T, 2>& ours, const exact_array& input,
                        int sign) {
    const std::size_t length = input.shape[1];
    const std::size_t kept = ours.shape()[1];
    std::vector<std::complex<Real>> theirs(input.items.begin(), input.items.end());
    fftw_along(theirs, input.shape, 1, sign);
    if (sign > 0)
        for (std::complex<Real>& item : theirs)
            item *= 1 / static_cast<Real>(length);

    const exact_array exact = (sign > 0 ? input.ifft(1) : input.fft(1)).part(1, 0, kept);
    const double limit = 2 * relative_error(exact_array(input.shape, theirs).part(1, 0, kept).items, exact);
    const double error = relative_error(download(ours.vec()), exact);
    if (error <= limit) return {};
    return (std::ostringstream() << what << " of " << length << ": the error is " << error << ", and may be "
                                 << limit << ". ")
        .str();
}

std::size_t rows_for(std::size_t length) {
    return 1 + 20'000 / length;
}

template <class Real>
std::string try_complex_length(const queue_list& queues, std::size_t length) {
    const sample_signal<std::complex<Real>, 2> z(queues, {rows_for(length), length});
    using array = decltype(z.array);
    return beside_fftw<Real>("fft", array(vex::fft(z.array)), z.exact, -1) +
           beside_fftw<Real>("ifft", array(vex::ifft(z.array)), z.exact, 1);
}

template <class Real>
std::string try_real_length(const queue_list& queues, std::size_t length) {
    const sample_signal<Real, 2> x(queues, {rows_for(length), length});
    const vex::multi_array<std::complex<Real>, 2> half = vex::rfft(x.array);
    const exact_array rounded({half.shape()[0], half.shape()[1]}, download(half.vec()));
    const bool comes_back = gives<2>(vex::irfft(half, length), rounded.irfft(1, length));
    return beside_fftw<Real>("rfft", half, x.exact, -1) +
           (comes_back ? "" : "irfft of " + std::to_string(length) + " is wrong");
}

std::size_t prime_from(std::size_t number) {
    for (std::size_t factor = 2; factor * factor <= number; ++factor)
        if (number % factor == 0) return prime_from(number + 1);
    return number;
}

/// For each power of two from 2^9 to 2^22: itself, and below it a prime, a product of small primes, and any
/// number.
std::vector<std::size_t> long_lengths() {
    std::mt19937_64 engine(22);
    std::vector<std::size_t> lengths{1'000, 1'009};
    for (std::size_t most = 1 << 9; most <= 1 << 22; most *= 2) {
        const auto any = [&] { return most / 2 + engine() % (most / 2 - 200); };
        constexpr std::array<std::size_t, 10> primes{2, 2, 2, 3, 3, 5, 7, 11, 13, 31};
        std::size_t mixed = 1;
        for (std::size_t prime = 1; mixed * prime <= most; prime = primes[engine() % primes.size()])
            mixed *= prime;
        lengths.insert(lengths.end(), {most, prime_from(any()), mixed, any()});
    }
    return lengths;
}

/// Random axes of a random shape, there and back with weights between, on random devices.
std::string try_random_shape(const std::vector<queue_list>& machines, unsigned seed) {
    std::mt19937 engine(seed);
    const queue_list& queues = machines[engine() % machines.size()];
    constexpr std::array<std::size_t, 14> extents{1, 2, 3, 4, 6, 7, 9, 16, 20, 33, 37, 64, 74, 101};
    std::array<std::size_t, 3> shape{};
    std::ranges::generate(shape, [&] { return extents[engine() % extents.size()]; });
    if (engine() % 2 == 0) shape[engine() % 3] *= 6;
    std::vector<std::size_t> axes{0, 1, 2};
    std::ranges::shuffle(axes, engine);
    axes.resize(1 + engine() % 3);
    extents_t lengths;
    for (const std::size_t axis : axes)
        lengths.push_back(engine() % 4 == 0 ? extents[engine() % extents.size()] : shape[axis]);
    const bool is_real = engine() % 2 == 0;

    const sample_signal<double, 3> x(queues, shape, seed);
    exact_array spectrum = x.exact;
    for (std::size_t n = axes.size(); n-- > 0;) {
        spectrum = spectrum.part(axes[n], 0, lengths[n]);
        spectrum = is_real && n + 1 == axes.size() ? spectrum.rfft(axes[n]) : spectrum.fft(axes[n]);
    }
    const sample_signal<std::complex<double>, 3> h(
        queues, {spectrum.shape[0], spectrum.shape[1], spectrum.shape[2]}, seed + 1);
    exact_array filtered = spectrum.times(h.exact);
    for (std::size_t n = 0; n < axes.size(); ++n)
        filtered =
            is_real && n + 1 == axes.size() ? filtered.irfft(axes[n], lengths[n]) : filtered.ifft(axes[n]);

    const vex::fftn_options options{lengths, axes};
    const bool is_right =
        is_real ? gives<3>(vex::rfftn(x.array, options), spectrum) &&
                      gives<3>(vex::irfftn(vex::rfftn(x.array, options) * h.array, options), filtered)
                : gives<3>(vex::fftn(x.array, options), spectrum) &&
                      gives<3>(vex::ifftn(vex::fftn(x.array, options) * h.array, options), filtered);
    return is_right ? "" : "the seed " + std::to_string(seed) + " gives a wrong result";
}

/// By the definition, for complex weights with two axes.
exact_array convolved_by_sums(const exact_array& signal, const exact_array& weights, std::size_t rows,
                              std::size_t columns) {
    exact_array sums({signal.shape[0], rows, columns}, std::vector<double>(signal.shape[0] * rows * columns));
    for (std::size_t i = 0; i < signal.items.size(); ++i) {
        for (std::size_t k = 0; k < weights.items.size(); ++k) {
            const std::size_t row = (i / signal.shape[2] % signal.shape[1] + k / weights.shape[1]) % rows;
            const std::size_t column = (i % signal.shape[2] + k % weights.shape[1]) % columns;
            sums.items[(i / product_of(signal.shape, 1) * rows + row) * columns + column] +=
                signal.items[i] * weights.items[k];
        }
    }
    return sums;
}

template <class Weight>
void try_convolutions(const queue_list& queues) {
    const sample_signal<float, 3> x(queues, {2, 9, 20});
    const sample_signal<Weight, 2> w(queues, {4, 5}, 2);
    const exact_array full = convolved_by_sums(x.exact, w.exact, 12, 24);
    BOOST_TEST(gives<3>(vex::convolve(x.array, w.array), full));
    BOOST_TEST(
        gives<3>(vex::convolve(x.array, w.array, vex::convolution::same), full.part(1, 1, 9).part(2, 2, 20)));
    BOOST_TEST(gives<3>(vex::convolve(x.array, w.array, vex::convolution::valid),
                        full.part(1, 3, 6).part(2, 4, 16)));
    BOOST_TEST(gives<3>(vex::convolve(x.array, w.array, vex::convolution::circular),
                        convolved_by_sums(x.exact, w.exact, 9, 20)));
}

using both_precisions = std::tuple<float, double>;

} // namespace

BOOST_AUTO_TEST_SUITE(wide_fft, *boost::unit_test::precondition(is_long_run))

BOOST_AUTO_TEST_CASE_TEMPLATE(every_length_to_300, Real, both_precisions) {
    const queue_list queues = make_queues();
    run_trials(300, [&](std::size_t n) { return try_complex_length<Real>(queues, n + 1); });
}

BOOST_AUTO_TEST_CASE_TEMPLATE(lengths_to_2_to_the_22, Real, both_precisions) {
    const queue_list queues = make_queues();
    const std::vector<std::size_t> lengths = long_lengths();
    run_trials(lengths.size(), [&](std::size_t n) { return try_complex_length<Real>(queues, lengths[n]); });
}

// The two precisions take turns.
BOOST_AUTO_TEST_CASE(real_lengths) {
    const queue_list queues = make_queues();
    std::vector<std::size_t> lengths(100);
    std::iota(lengths.begin(), lengths.end(), 1);
    std::ranges::copy(long_lengths(), std::back_inserter(lengths));
    run_trials(lengths.size(), [&](std::size_t n) {
        return (n % 3 == 0 ? try_real_length<float> : try_real_length<double>)(queues, lengths[n]);
    });
}

BOOST_AUTO_TEST_CASE(random_shapes_and_filters) {
    const std::vector<queue_list> machines{
        make_queues(), make_queues(3), {make_queue_with_shared_memory(1'400)}};
    run_trials(48, [&](std::size_t n) { return try_random_shape(machines, static_cast<unsigned>(n)); });
}

BOOST_AUTO_TEST_CASE(convolutions_along_two_axes) {
    for (const std::size_t devices : {1, 2}) {
        try_convolutions<float>(make_queues(devices));
        try_convolutions<std::complex<float>>(make_queues(devices));
    }
}

BOOST_AUTO_TEST_SUITE_END()
