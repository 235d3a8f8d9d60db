// A cloud of particles drifts through a periodic square, and deposits its mass on a grid by the cloud-in-cell
// rule. Lengths are in cells. The function that deposits takes the grid's address, so this runs on one
// device.
//
// Usage: particles [FILE.npy], which saves the last density for NumPy to plot.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <cmath>
#include <iostream>

namespace {

using grid = vex::multi_array<float, 2>;

struct particles {
    vex::vector<float> x, y, vx, vy;
    float mass; ///< of each
};

// Shares a particle's mass among the four points around it. Others may be adding to the same points.
VEX_FUNCTION(void, deposit, (float, x)(float, y)(float, mass)(int, side)(float*, density),
             const int row = (int)x, column = (int)y;
             const float down = x - row, across = y - column;
             for (int i = 0; i < 2; ++i) for (int j = 0; j < 2; ++j)
                 atomic_add(&density[(row + i) % side * side + (column + j) % side],
                            mass*(i ? down : 1 - down) * (j ? across : 1 - across)););

void drift(particles& cloud, float time, float side) {
    const auto wrapped = [side](const auto& place) { return place - side * floor(place / side); };
    cloud.x = wrapped(cloud.x + time * cloud.vx);
    cloud.y = wrapped(cloud.y + time * cloud.vy);
}

void find_density(const particles& cloud, grid& density) {
    density = 0;
    vex::eval(deposit(cloud.x, cloud.y, cloud.mass, density.size<0>(), vex::raw_pointer(density.vec())));
}

} // namespace

int main(int argc, char** argv) {
    const vex::Context ctx(vex::Filter::Env && vex::Filter::Count(1));
    constexpr int side = 64;
    constexpr std::size_t count = 200'000;

    const auto normal = [](int seed) {
        return vex::RandomNormal<float>()(vex::element_index(0, count), seed);
    };
    particles cloud{.x = 20 + 2 * normal(1),
                    .y = 32 + 2 * normal(2),
                    .vx = 1 + 0.1F * normal(3),
                    .vy = 0.1F * normal(4),
                    .mass = 1.0F / count};

    grid density(ctx, vex::extents[side][side]);
    const vex::Reductor<double> sum(ctx);
    for (int time = 4; time <= 16; time += 4) {
        drift(cloud, 4, side);
        find_density(cloud, density);

        // The rule keeps both the mass and its centre.
        const double centre = sum(density * vex::axis_index(0));
        expect(std::abs(sum(density) - 1) < 1e-4 && std::abs(centre - sum(cloud.x) / count) < 1e-2);
        std::cout << "at time " << time << " the centre of mass is in row " << centre << '\n';
    }
    if (argc > 1) vex::save_npy(argv[1], density);
}
