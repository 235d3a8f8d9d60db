// Usage: loop_benchmark [SIDE...]
// Prints, as Markdown, the time of an iteration of conjugate gradients in double, on Poisson's equation in a
// cube with that many points a side, for each way of writing the loop. On a CPU it times Eigen too.
#include "loops/eigen_solver.hpp"
#include "text_stats/best_device.hpp"

#include <vexil/vexil.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <iostream>
#include <utility>

namespace {

using queue_list = std::vector<vex::command_queue>;
using vex::reduce, vex::SUM;

compressed_matrix poisson_matrix(int side) {
    compressed_matrix matrix;
    for (int row = 0; row < side * side * side; ++row) {
        const auto add = [&](int step, bool exists) {
            if (!exists) return;
            matrix.columns.push_back(row + step);
            matrix.values.push_back(step == 0 ? 6 : -1);
        };
        for (const int stride : {side * side, side, 1})
            add(-stride, row / stride % side > 0);
        add(0, true);
        for (const int stride : {1, side, side * side})
            add(stride, row / stride % side < side - 1);
        matrix.offsets.push_back(static_cast<int>(matrix.columns.size()));
    }
    return matrix;
}

class conjugate_gradients {
public:
    conjugate_gradients(const queue_list& queues, const compressed_matrix& matrix,
                        const std::vector<double>& right)
        : A(queues, right.size(), right.size(), matrix.offsets.data(), matrix.columns.data(),
            matrix.values.data()),
          b(queues, right), x(b), r(b), p(b), q(b), rho(queues), sum(queues),
          step(vex::record(queues, [&] { fused_step(); })) {}

    double on_host(int steps) {
        start();
        double norm = rho.get();
        for (; steps > 0; --steps) {
            q = A * p;
            const double alpha = norm / sum(p * q);
            vex::tie(x, r) = std::tie(x + alpha * p, r - alpha * q);
            const double previous = std::exchange(norm, sum(r * r));
            p = r + norm / previous * p;
        }
        return norm;
    }

    double unfused(int steps) {
        start();
        for (; steps > 0; --steps) {
            q = A * p;
            const scalar alpha = rho / reduce<SUM>(p * q);
            vex::tie(x, r) = std::tie(x + alpha * p, r - alpha * q);
            const scalar previous = rho;
            rho = reduce<SUM>(r * r);
            p = r + rho / previous * p;
        }
        return rho.get();
    }

    double fused(int steps) {
        start();
        for (; steps > 0; --steps)
            fused_step();
        return rho.get();
    }

    double replayed(int steps) {
        start();
        step.replay(static_cast<std::size_t>(steps));
        return rho.get();
    }

    double replayed_while(int steps) {
        start();
        step.replay_while(rho > 0, static_cast<std::size_t>(steps));
        return rho.get();
    }

private:
    using scalar = vex::device_scalar<double>;

    void start() { vex::tie(x, r, p, rho) = std::tie(0 * b, b, b, reduce<SUM>(b * b)); }

    void fused_step() {
        vex::tie(q, step_length) = std::tie(A * p, rho / reduce<SUM>(p * (A * p)));
        const auto next = r - step_length * q;
        const scalar previous = rho;
        vex::tie(r, rho) = std::tie(next, reduce<SUM>(next * next));
        vex::tie(x, p) = std::tie(x + step_length * p, r + rho / previous * p);
    }

    vex::SpMat<double, int, int> A;
    vex::vector<double> b, x, r, p, q;
    scalar rho;
    scalar step_length;
    vex::Reductor<double> sum;
    vex::recording step;
};

struct contender {
    const char* name;
    solver solve;
    std::vector<double> times{};
    std::size_t waits = 0;
};

/// Each takes turns at a long solve and a short one, whose difference leaves out the start and the last wait.
void race(std::vector<contender>& contenders, const queue_list& queues, int steps) {
    constexpr int few = 4;
    const double expected = contenders.front().solve(few + steps / 8);
    for (contender& each : contenders)
        vex::precondition(std::abs(each.solve(few + steps / 8) / expected - 1) < 1e-6,
                          "the residuals differ");

    for (int turn = 0; turn < 7; ++turn) {
        for (contender& each : contenders) {
            const auto cost = [&](int count) {
                const std::size_t waits = vex::backend::get_statistics(queues).waits;
                const auto start = std::chrono::steady_clock::now();
                each.solve(count);
                const std::chrono::duration<double, std::micro> time =
                    std::chrono::steady_clock::now() - start;
                return std::pair(time.count(), vex::backend::get_statistics(queues).waits - waits);
            };
            each.solve(few);
            const auto [short_time, short_waits] = cost(few);
            const auto [long_time, long_waits] = cost(few + steps);
            each.times.push_back((long_time - short_time) / steps);
            each.waits = (long_waits - short_waits) / static_cast<std::size_t>(steps);
        }
    }
}

void measure(const queue_list& queues, int side) {
    const compressed_matrix matrix = poisson_matrix(side);
    std::vector<double> right(matrix.offsets.size() - 1);
    for (std::size_t i = 0; i < right.size(); ++i)
        right[i] = static_cast<double>(i % 10);

    conjugate_gradients ours(queues, matrix, right);
    std::vector<contender> contenders{
        {"Sums on the host", std::bind_front(&conjugate_gradients::on_host, &ours)},
        {"Device scalars", std::bind_front(&conjugate_gradients::unfused, &ours)},
        {"Fused", std::bind_front(&conjugate_gradients::fused, &ours)},
        {"Fused, `replay`", std::bind_front(&conjugate_gradients::replayed, &ours)},
        {"Fused, `replay_while`", std::bind_front(&conjugate_gradients::replayed_while, &ours)}};
    const bool on_cpu = vex::is_cpu(queues.front());
    if (on_cpu && queues.size() == 1) contenders.push_back({"Eigen", eigen_solver(matrix, right)});
    race(contenders, queues, side > (on_cpu ? 32 : 128) ? 8 : 200);

    for (contender& each : contenders) {
        std::ranges::sort(each.times);
        std::printf("| %d^3 | %zu | %s | %.1f | %zu |\n", side, queues.size(), each.name,
                    each.times[each.times.size() / 2], each.waits);
    }
    std::fflush(stdout);
}

} // namespace

int main(int argc, char** argv) try {
    const vex::Context device = best_device();
    const vex::command_queue& queue = device.queue(0);
    std::vector<int> sides{32, 64, vex::is_cpu(queue) ? 128 : 256};
    if (argc > 1) sides.clear();
    for (int n = 1; n < argc; ++n)
        sides.push_back(std::stoi(argv[n]));

    std::cout << device.device(0)
              << "\n\n| Points | Queues | Loop | Microseconds | Waits |\n| --- | --: | --- | --: | --: |\n";
    for (const int side : sides)
        measure({queue}, side);
    measure({queue, vex::command_queue(vex::backend::context(device.device(0)))}, sides.front());
} catch (const std::exception& failure) {
    std::cerr << "loop_benchmark: " << failure.what() << '\n';
    return 1;
}
