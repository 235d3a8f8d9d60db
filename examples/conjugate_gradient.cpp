// Solves Poisson's equation on a square by conjugate gradients, on every device at once. Built with ON_RANKS
// defined, it runs under mpirun, on the devices of every rank.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#ifdef ON_RANKS
#include <vexil/mpi.hpp>
#endif

#include <cstddef>
#include <iostream>
#include <vector>

namespace {

/// The five-point Laplacian of a grid with `side` points a side, and zeros beyond it.
vex::SpMat<double, int, int> laplacian(const vex::Context& ctx, int side) {
    std::vector<int> ptr{0};
    std::vector<int> col;
    std::vector<double> val;
    const auto add = [&](int x, int y, double value) {
        if (x < 0 || x >= side || y < 0 || y >= side) return;
        col.push_back(y * side + x);
        val.push_back(value);
    };
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            add(x, y - 1, -1);
            add(x - 1, y, -1);
            add(x, y, 4);
            add(x + 1, y, -1);
            add(x, y + 1, -1);
            ptr.push_back(static_cast<int>(col.size()));
        }
    }

    const std::size_t n = ptr.size() - 1;
    vex::SpMat<double, int, int> A(ctx, n, n, ptr.data(), col.data(), val.data());
    return A;
}

/// Improves `x` until the residual is `tolerance` times as long as `b`, and returns the number of steps.
template <class Matrix>
std::size_t solve(const Matrix& A, const vex::vector<double>& b, vex::vector<double>& x, double tolerance) {
    using vex::reduce, vex::SUM;
    using scalar = vex::device_scalar<double>;

    vex::vector<double> r = b - A * x;
    vex::vector<double> p = r;
    vex::vector<double> q;
    const scalar goal = tolerance * tolerance * reduce<SUM>(b * b);
    scalar rho = reduce<SUM>(r * r);

    const vex::recording step = vex::record(x.queue_list(), [&] {
        scalar alpha;
        vex::tie(q, alpha) = std::tie(A * p, rho / reduce<SUM>(p * (A * p)));

        const scalar previous = rho;
        const auto next = r - alpha * q;
        vex::tie(r, rho) = std::tie(next, reduce<SUM>(next * next));
        vex::tie(x, p) = std::tie(x + alpha * p, r + rho / previous * p);
    });
    return step.replay_while(rho > goal, A.rows());
}

std::string solve_example(const vex::Context& ctx) {
    const auto A = laplacian(ctx, 64);

    std::vector<double> wanted(A.cols());
    for (std::size_t i = 0; i < wanted.size(); ++i)
        wanted[i] = static_cast<double>(i % 10);
    const vex::vector<double> solution(ctx, wanted);
    const vex::vector<double> b = A * solution;

    vex::vector<double> x(ctx, A.cols());
    x.clear();
    const std::size_t steps = solve(A, b, x, 1e-10);

    const double squared_error = vex::Reductor<double>(ctx)((x - solution) * (x - solution));
    expect(squared_error < 1e-10);
    return "solved in " + std::to_string(steps) + " steps\n";
}

} // namespace

#ifdef ON_RANKS
int main(int argc, char** argv) {
    int threads = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
    const vex::mpi::Context ctx(MPI_COMM_WORLD, vex::Filter::Env && vex::Filter::DoublePrecision);
    const std::string report = solve_example(ctx);
    if (ctx.rank() == 0) std::cout << report;
    MPI_Finalize();
}
#else
int main() {
    std::cout << solve_example(vex::Context(vex::Filter::Env && vex::Filter::DoublePrecision));
}
#endif
