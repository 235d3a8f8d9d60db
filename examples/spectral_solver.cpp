// A pseudo-spectral solver for the Korteweg-de Vries equation, u_t + 6 u u_x + u_xxx = 0, on a periodic line.
// Each row of the state holds one soliton, which must travel at its own speed and keep its shape.
#include "expect.hpp"

#include <vexil/fft.hpp>
#include <vexil/vexil.hpp>

#include <numbers>

namespace {

using complex = std::complex<double>;
using spectra = vex::multi_array<complex, 2>;

constexpr std::size_t solitons = 4;
constexpr std::size_t points = 256;
constexpr double width = 64;
constexpr double spacing = width / points;

/// The known solution. Soliton s has the speed 1 + s / 4.
auto solitons_at(double time) {
    const auto speed = 1 + 0.25 * vex::axis_index(0);
    const auto place = spacing * vex::axis_index(1) - width / 2;
    return speed / 2 / pow(cosh(sqrt(speed) / 2 * (place - speed * time)), 2.0);
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env && vex::Filter::DoublePrecision && vex::Filter::Count(1));
    constexpr double dt = 0.002;
    constexpr int steps = 500;
    constexpr complex i(0, 1);

    vex::multi_array<double, 2> u(ctx, vex::extents[solitons][points]);
    u = solitons_at(0);

    // The linear term is solved exactly: in half a step it turns wave number k by exp(i k^3 dt / 2).
    const auto k = 2 * std::numbers::pi * vex::rfftfreq(points, spacing);
    const vex::multi_array<complex, 1> turn = exp(i * k * k * k * (dt / 2));
    const vex::multi_array<complex, 1> slope = -3.0 * i * k * dt;

    // The other term is a square in space. Both transforms, and all that stands around them, are two kernels.
    const auto find_change = [&](spectra& change, const auto& spectrum) {
        u = pow(vex::irfft(spectrum), 2.0);
        change = slope * vex::rfft(u);
    };

    // Runge and Kutta's classic step, with the turn as an integrating factor.
    spectra v = vex::rfft(u);
    spectra a = v, b = v, c = v, d = v;
    for (int step = 0; step < steps; ++step) {
        find_change(a, v);
        find_change(b, turn * (v + 0.5 * a));
        find_change(c, turn * v + 0.5 * b);
        find_change(d, turn * (turn * v + c));
        v = turn * (turn * (v + a / 6.0) + (b + c) / 3.0) + d / 6.0;
    }

    u = fabs(vex::irfft(v) - solitons_at(steps * dt));
    const double error = vex::Reductor<double, vex::MAX>(ctx)(u);
    std::cout << "The largest error is " << error << '\n';
    expect(error < 1e-7);
}
