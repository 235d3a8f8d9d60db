// An ensemble of Lorenz systems, one for each value of R, integrated by Boost.odeint through its own VexCL
// adapter, and once more as a single kernel that is recorded from its stepper. Every run is checked against
// the same stepper on the host.
#include "expect.hpp"

#include <vexcl/vexcl.hpp>

#include <boost/numeric/odeint.hpp>
#include <boost/numeric/odeint/external/vexcl/vexcl.hpp>

namespace {

namespace odeint = boost::numeric::odeint;

constexpr std::size_t systems = 100;
constexpr double sigma = 10;
constexpr double b = 8.0 / 3;

/// The state holds every x, then every y, then every z.
struct on_host {
    using state = std::vector<double>;

    void operator()(const state& s, state& ds, double /*time*/) const {
        for (std::size_t x = 0, y = systems, z = 2 * systems; x < systems; ++x, ++y, ++z) {
            ds[x] = sigma * (s[y] - s[x]);
            ds[y] = R[x] * s[x] - s[y] - s[x] * s[z];
            ds[z] = s[x] * s[y] - b * s[z];
        }
    }

    const std::vector<double>& R;
};

struct on_multivectors {
    using state = vex::multivector<double, 3>;

    void operator()(const state& s, state& ds, double /*time*/) const {
        ds = std::tie(sigma * (s(1) - s(0)), R * s(0) - s(1) - s(0) * s(2), s(0) * s(1) - b * s(2));
    }

    const vex::vector<double>& R;
};

/// Laid out as on the host. A permutation needs its vector on one device.
struct on_vectors {
    using state = vex::vector<double>;

    void operator()(const state& s, state& ds, double /*time*/) const {
        const auto x = vex::permutation(vex::element_index(0, systems));
        const auto y = vex::permutation(vex::element_index(systems, systems));
        const auto z = vex::permutation(vex::element_index(2 * systems, systems));
        vex::tie(x(ds), y(ds), z(ds)) =
            std::tie(sigma * (y(s) - x(s)), R * x(s) - y(s) - x(s) * z(s), x(s) * y(s) - b * z(s));
    }

    const vex::vector<double>& R;
};

/// One system, on numbers of any kind.
template <class Number>
struct one_system {
    using state = std::array<Number, 3>;

    void operator()(const state& s, state& ds, double /*time*/) const {
        ds[0] = sigma * (s[1] - s[0]);
        ds[1] = R * s[0] - s[1] - s[0] * s[2];
        ds[2] = s[0] * s[1] - b * s[2];
    }

    Number R;
};

/// A whole Runge-Kutta step, which reads and writes each number once.
vex::generator::kernel record_step(const vex::Context& ctx, double dt) {
    using number = vex::symbolic<double>;
    using state = std::array<number, 3>;

    std::ostringstream body;
    vex::generator::set_recorder(body);
    state s{number(number::VectorParameter), number(number::VectorParameter),
            number(number::VectorParameter)};
    const number R(number::VectorParameter, number::Const);

    odeint::runge_kutta4<state, double, state, double, odeint::range_algebra> stepper;
    stepper.do_step(one_system<number>{R}, s, 0, dt);
    return vex::generator::build_kernel(ctx, "lorenz", body.str(), s[0], s[1], s[2], R);
}

struct outcome {
    std::size_t steps;
    std::vector<double> state;
};

/// Each stepper's outcome, from one start.
template <class System, class State = typename System::state>
std::vector<outcome> integrate(const System& lorenz, const State& start) {
    std::vector<outcome> outcomes;
    const auto record = [&](std::size_t steps, const State& end) {
        outcomes.push_back({steps, std::vector<double>(3 * systems)});
        if constexpr (vex::expression<State>)
            vex::copy(end, outcomes.back().state);
        else
            outcomes.back().state = end;
    };

    State s = start;
    std::size_t steps = odeint::integrate_const(odeint::runge_kutta4<State>(), lorenz, s, 0.0, 1.0, 0.01);
    record(steps, s);

    s = start;
    const auto dopri5 = odeint::make_controlled<odeint::runge_kutta_dopri5<State>>(1e-8, 1e-8);
    steps = odeint::integrate_adaptive(dopri5, lorenz, s, 0.0, 1.0, 0.01);
    record(steps, s);

    s = start;
    const auto cash_karp = odeint::make_controlled<odeint::runge_kutta_cash_karp54<State>>(1e-8, 1e-8);
    steps = odeint::integrate_adaptive(cash_karp, lorenz, s, 0.0, 1.0, 0.01);
    record(steps, s);

    // Dense output interpolates the state at times that the steps do not meet.
    s = start;
    const auto dense = odeint::make_dense_output<odeint::runge_kutta_dopri5<State>>(1e-8, 1e-8);
    odeint::integrate_const(dense, lorenz, s, 0.0, 1.0, 0.25,
                            [&](const State& now, double) { record(0, now); });
    return outcomes;
}

void expect_close(const std::vector<outcome>& actual, const std::vector<outcome>& expected) {
    expect(actual.size() == expected.size());
    for (std::size_t run = 0; run < actual.size(); ++run) {
        expect(actual[run].steps == expected[run].steps);
        for (std::size_t i = 0; i < 3 * systems; ++i)
            expect(std::abs(actual[run].state[i] - expected[run].state[i]) < 1e-9);
    }
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env && vex::Filter::DoublePrecision);
    const std::vector<vex::command_queue> one_device{ctx.queue(0)};

    std::vector<double> R(systems);
    for (std::size_t i = 0; i < systems; ++i)
        R[i] = 0.5 * static_cast<double>(i + 1);

    // Each system starts at a random point of the unit cube at (10, 10, 20).
    const vex::Random<double> uniform;
    vex::multivector<double, 3> points(ctx, systems);
    points = std::array{10, 10, 20} + uniform(vex::element_index(), std::array{1, 2, 3});
    std::vector<double> start(3 * systems);
    vex::copy(points, start);

    const std::vector<outcome> expected = integrate(on_host{R}, start);
    expect_close(integrate(on_multivectors{{ctx, R}}, points), expected);
    expect_close(integrate(on_vectors{{one_device, R}}, vex::vector<double>(one_device, start)), expected);

    const vex::vector<double> Rs(ctx, R);
    auto step = record_step(ctx, 0.01);
    for (int n = 0; n < 100; ++n)
        step(points(0), points(1), points(2), Rs);

    outcome recorded{100, start};
    vex::copy(points, recorded.state);
    expect_close({recorded}, {expected.front()});
}
