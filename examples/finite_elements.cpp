// Assembles linear finite elements on the device, and solves u - div((1 + u^2) grad u) = f on a square whose
// sides let nothing through. The conductivity depends on the solution, so each round assembles new values
// into the same pattern.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <cmath>
#include <utility>
#include <vector>

namespace {

using reals = vex::vector<double>;

/// The three nodes of each triangle, which halve the cells of a grid.
std::vector<int> triangulate(int side) {
    std::vector<int> corners;
    for (int node = 0; node < side * (side - 1); ++node)
        if (node % side + 1 < side)
            corners.insert(corners.end(),
                           {node, node + 1, node + side, node + 1, node + side + 1, node + side});
    return corners;
}

/// Conjugate gradients, scaled by the diagonal.
void solve(const vex::SpMat<double>& A, const reals& b, reals& u) {
    const vex::Reductor<double, vex::SUM> sum(u.queue_list());
    const reals diagonal = A.diagonal();
    reals r = b - A * u;
    reals p = r / diagonal;
    for (double rho = sum(r * p); rho > 1e-24;) {
        const reals q = A * p;
        const double alpha = rho / sum(p * q);
        u += alpha * p;
        r -= alpha * q;
        const double earlier = std::exchange(rho, sum(r * r / diagonal));
        p = r / diagonal + rho / earlier * p;
    }
}

} // namespace

int main() try {
    const vex::Context ctx(vex::Filter::Env && vex::Filter::DoublePrecision && vex::Filter::Count(1));
    const int side = 24;
    const int nodes = side * side;
    const reals x = vex::element_index(0, nodes) % side / (side - 1.0);
    const reals y = vex::element_index(0, nodes) / side / (side - 1.0);
    const vex::vector<int> corners(ctx, triangulate(side));

    // A triangle has nine entries, one for each pair of its corners a and b.
    const auto entry = vex::element_index(0, 3 * corners.size());
    const auto a = entry / 3;
    const auto b = entry % 3;
    const auto node = [&](const auto& corner) {
        return vex::permutation(entry / 9 * 3 + corner % 3)(corners);
    };
    const auto at = [&](const reals& field, const auto& corner) {
        return vex::permutation(node(corner))(field);
    };
    const auto opposite_edge = [&](const reals& field, const auto& corner) {
        return reals(at(field, corner + 2) - at(field, corner + 1));
    };
    const reals area =
        fabs(opposite_edge(x, 0) * opposite_edge(y, 1) - opposite_edge(y, 0) * opposite_edge(x, 1)) / 2;
    const reals mass = area * if_else(a % 3 == b, 2, 1) / 12;
    const reals stiffness =
        (opposite_edge(x, a) * opposite_edge(x, b) + opposite_edge(y, a) * opposite_edge(y, b)) / (4 * area);

    const vex::SpMat<double> M(vex::from_triplets, ctx, nodes, nodes, node(a), node(b), mass);
    const reals load = M * (4 * x * y);

    reals u(ctx, nodes, 0.0);
    vex::SpMat<double> A = M;
    for (int round = 0; round < 12; ++round) {
        const auto mean = (at(u, 0) + at(u, 1) + at(u, 2)) / 3;
        A.set_values(mass + (1 + mean * mean) * stiffness);
        solve(A, load, u);
    }

    // The matrix is symmetric, so its transpose has the same solution.
    const vex::Reductor<double, vex::MAX> largest(ctx);
    expect(largest(fabs(vex::transpose(A) * u - load)) < 1e-10);

    // Nothing leaves the square, so u has the integral of f, which is 1.
    expect(std::abs(vex::Reductor<double, vex::SUM>(ctx)(M * u) - 1) < 1e-3);
    expect(M.nonzeros() == 7 * nodes - 8 * side + 2);
} catch (const std::exception& failure) {
    std::cerr << "finite_elements: " << failure.what() << '\n';
    return 1;
}
