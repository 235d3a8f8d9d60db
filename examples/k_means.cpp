// Clusters points by Lloyd's method, on every device at once. Both halves of a round are products of
// matrices.
//
// Usage: k_means [POINTS.npy CLUSTERS], for a matrix with one point in each row.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <iostream>
#include <string>

namespace {

using vex::_, vex::extents, vex::new_axis, vex::range;
using matrix = vex::multi_array<float, 2>;
using labels = vex::multi_array<int, 1>;

/// A point's own length adds the same to its squared distance from every centre, so it is left out.
labels nearest_centres(const matrix& points, const matrix& centres) {
    const auto distances =
        vex::reduce<vex::SUM>(centres * centres, 1) - 2 * vex::matmul(points, vex::transpose(centres));
    return vex::reduce<vex::ARGMIN>(distances, 1);
}

/// A centre that has no points stays where it is.
void recentre(const matrix& points, const labels& nearest, matrix& centres) {
    matrix members(points.queue_list(), extents[points.size<0>()][centres.size<0>()]);
    members = nearest(_, new_axis) == vex::axis_index(1);
    const vex::multi_array<float, 1> counts = vex::reduce<vex::SUM>(members, 0);
    const auto sums = vex::matmul(vex::transpose(members), points);
    centres = if_else(counts(_, new_axis) > 0, sums / counts(_, new_axis), centres);
}

/// Starts from the first points, and stops when no point changes its cluster.
matrix cluster(const matrix& points, int clusters, int most_rounds = 100) {
    const vex::any_of any(points.queue_list());
    matrix centres = points(range(0, clusters), _);
    labels nearest = nearest_centres(points, centres);
    for (int round = 0; round < most_rounds; ++round) {
        recentre(points, nearest, centres);
        labels next = nearest_centres(points, centres);
        if (!any(next != nearest)) break;
        swap(nearest, next);
    }
    return centres;
}

} // namespace

int main(int argc, char** argv) try {
    const vex::Context ctx(vex::Filter::Env);
    if (argc == 3) {
        std::cout << cluster(vex::load_npy<float, 2>(ctx, argv[1]), std::stoi(argv[2])) << '\n';
        return 0;
    }

    // Point i lies in a cloud around corner i % 4 of a tetrahedron.
    const matrix corners(ctx, extents[4][3], {3, 3, 3, 3, -3, -3, -3, 3, -3, -3, -3, 3});
    vex::multi_array<float, 3> clouds(ctx, extents[5'000][4][3]);
    clouds.vec() = vex::RandomNormal<float>()(vex::element_index(), 1);
    const matrix points = vex::reshape(clouds + corners, extents[20'000][3]);

    const matrix centres = cluster(points, 4);
    expect(vex::Reductor<float, vex::MAX>(ctx)(fabs(centres - corners)) < 0.1F);
    std::cout << centres << '\n';
} catch (const std::exception& failure) {
    std::cerr << "k_means: " << failure.what() << '\n';
    return 1;
}
