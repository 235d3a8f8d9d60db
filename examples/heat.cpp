// The heat equation in a box, by explicit steps on every device at once. The box is periodic along its first
// axis, insulated along its second, and held at zero beyond both ends of its third.
//
// Usage: heat [FILE.npy], which saves the last temperatures for NumPy to plot.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <cmath>
#include <iostream>
#include <numbers>

namespace {

using field = vex::multi_array<double, 3>;

/// The sum of each point's six neighbours, less six times its own value.
auto laplacian(const field& u) {
    using vex::shifted;
    const auto periodic = vex::boundary::wrap;
    const auto insulated = vex::boundary::clamp;
    const auto cold = vex::boundary::fill(0.0);
    return shifted(u, {-1, 0, 0}, periodic) + shifted(u, {1, 0, 0}, periodic) +   //
           shifted(u, {0, -1, 0}, insulated) + shifted(u, {0, 1, 0}, insulated) + //
           shifted(u, {0, 0, -1}, cold) + shifted(u, {0, 0, 1}, cold) - 6 * u;
}

/// `rate` is the diffusivity times the time step, over the square of the spacing. Above 1/6 the steps are
/// unstable.
void diffuse(field& u, double rate, int steps) {
    field next(u.queue_list(), u.shape());
    for (int step = 0; step < steps; ++step) {
        next = u + rate * laplacian(u);
        swap(u, next);
    }
}

} // namespace

int main(int argc, char** argv) {
    const vex::Context ctx(vex::Filter::Env && vex::Filter::DoublePrecision);
    constexpr int nx = 48, ny = 40, nz = 32, steps = 200;
    constexpr double rate = 0.125;

    // These waves suit the three boundaries, so their product keeps its form, and decays at a known rate.
    constexpr double kx = 2 * std::numbers::pi / nx, ky = std::numbers::pi / ny,
                     kz = std::numbers::pi / (nz + 1);
    field start(ctx, vex::extents[nx][ny][nz]);
    start = cos(kx * vex::axis_index(0)) * cos(ky * (vex::axis_index(1) + 0.5)) *
            sin(kz * (vex::axis_index(2) + 1));

    field u = start;
    diffuse(u, rate, steps);

    const double decay = std::pow(1 - 2 * rate * (3 - std::cos(kx) - std::cos(ky) - std::cos(kz)), steps);
    const vex::Reductor<double, vex::MAX> largest(ctx);
    expect(largest(fabs(u - decay * start)) < 1e-12);
    std::cout << "the hottest point has cooled from " << largest(start) << " to " << largest(u) << '\n';
    if (argc > 1) vex::save_npy(argv[1], u);
}
