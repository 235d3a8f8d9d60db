// Filters a long signal by the overlap-save method: it is cut into overlapping blocks, each is filtered by a
// circular convolution, and the part of each into which nothing has wrapped is kept. The sums of the
// definition check the result, and then that of vex::convolve.
#include "expect.hpp"

#include <vexil/fft.hpp>
#include <vexil/vexil.hpp>

#include <cmath>
#include <numbers>

namespace {

constexpr std::size_t taps = 65;
constexpr std::size_t block = 512;
constexpr std::size_t hop = block - (taps - 1);
constexpr std::size_t blocks = 40;
constexpr std::size_t samples = blocks * hop + taps - 1;

/// A sinc under a Hann window, which passes the lowest tenth of the frequencies.
std::vector<float> low_pass_weights() {
    std::vector<float> weights;
    for (std::size_t k = 0; k < taps; ++k) {
        const double angle = std::numbers::pi * (static_cast<double>(k) - (taps - 1) / 2.0);
        const double window = std::pow(std::cos(angle / (taps - 1)), 2);
        weights.push_back(static_cast<float>(window * (angle == 0 ? 0.1 : std::sin(0.1 * angle) / angle)));
    }
    return weights;
}

void expect_filtered(const vex::vector<float>& result, const vex::vector<float>& signal) {
    const std::vector<float> weights = low_pass_weights();
    std::vector<float> input(signal.size());
    std::vector<float> output(result.size());
    vex::copy(signal, input);
    vex::copy(result, output);
    expect(output.size() == input.size() - (taps - 1));
    for (std::size_t i = 0; i < output.size(); ++i) {
        double sum = 0;
        for (std::size_t k = 0; k < taps; ++k)
            sum += weights[k] * input[i + taps - 1 - k];
        expect(std::abs(output[i] - sum) < 1e-5);
    }
}

} // namespace

int main() {
    using vex::_, vex::extents, vex::range;
    const vex::Context ctx(vex::Filter::Env && vex::Filter::Count(1));
    const vex::vector<float> weights(ctx, low_pass_weights());
    const vex::vector<float> signal = vex::Random<float>()(vex::element_index(0, samples), 1);

    // The blocks are a view whose rows begin `hop` samples apart, so they are never stored.
    const vex::gslice<2> overlapping(0, {blocks, block}, {hop, 1});
    const auto rows = vex::reshape(overlapping(signal), extents[blocks][block]);

    const vex::multi_array<std::complex<float>, 1> response = vex::rfft(weights, block);
    const vex::multi_array<float, 2> filtered = vex::irfft(vex::rfft(rows) * response); // one kernel
    const vex::vector<float> output = filtered(_, range(taps - 1, block));
    expect_filtered(output, signal);

    const vex::vector<float> at_once = vex::convolve(signal, weights, vex::convolution::valid);
    expect_filtered(at_once, signal);
}
