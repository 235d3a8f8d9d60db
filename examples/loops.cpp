// Results that stay on the device, and calls that are recorded once and replayed.
#include "expect.hpp"

#include <vexil/vexil.hpp>

namespace {

void scalars(const vex::Context& ctx) {
    const vex::vector<float> r(ctx, {1, 2, 2}), q(ctx, {2, 4, 4});
    vex::vector<float> x(ctx, {0, 0, 0});

    vex::device_scalar<float> rho(ctx), alpha(ctx);
    rho = vex::reduce<vex::SUM>(r * r); // only queued
    alpha = rho / vex::reduce<vex::SUM>(r * q);
    x += alpha * r;
    expect(rho.get() == 9); // the only wait

    x = x / vex::reduce<vex::MAX>(x);
    expect(x, {0.5, 1, 1});

    const auto next = x - r;
    vex::tie(x, rho) = std::tie(next, vex::reduce<vex::SUM>(next * next)); // one pass
    expect(rho.get() == 2.25);
}

void counts(const vex::Context& ctx) {
    const vex::vector<int> x(ctx, {3, -1, 4, -1, 5});
    vex::vector<int> kept(ctx, x.size());

    vex::device_scalar<std::size_t> count(ctx);
    vex::copy_if_into(x, x > 0, kept, count);
    kept = if_else(vex::element_index() < count, kept, 0);
    expect(kept, {3, 4, 5, 0, 0});
}

void recordings(const vex::Context& ctx) {
    const vex::vector<float> squares(ctx, {4, 9, 1e6});
    vex::vector<float> x = squares;
    vex::device_scalar<float> change(ctx);

    const vex::recording step = vex::record(ctx, [&] { // runs nothing
        const auto next = (x + squares / x) / 2;
        vex::tie(x, change) = std::tie(next, vex::reduce<vex::MAX>(fabs(next - x)));
    });
    step.replay(5); // returns once queued
    const std::size_t rounds = step.replay_while(change > 1e-3F, 100);
    expect(rounds < 20);
    expect(vex::all_of(ctx)(fabs(x * x / squares - 1) < 1e-5F));
}

void histories(const vex::command_queue& queue) {
    vex::vector<float> history({queue}, 3);
    vex::device_scalar<float> rho({queue}, 8);
    vex::device_scalar<int> round({queue}, 0);

    const vex::recording step = vex::record({queue}, [&] {
        rho /= 2;
        vex::permutation(vex::element_index(0, 1) + round)(history) = rho;
        ++round;
    });
    step.replay(3);
    expect(history, {4, 2, 1});
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env);
    scalars(ctx);
    counts(ctx);
    recordings(ctx);
    histories(ctx.queue(0));
}
