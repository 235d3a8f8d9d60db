// Two queues on one device, ordered by events and timed by a profiler.
#include "expect.hpp"

#include <vexil/enqueue.hpp>
#include <vexil/profiler.hpp>
#include <vexil/vexil.hpp>

#include <iostream>

int main() {
    const vex::Context ctx(vex::Filter::Env && vex::Filter::Count(1));
    vex::vector<int> x(ctx, {1, 2, 3});
    vex::vector<int> y(ctx, {10, 20, 30});

    const vex::command_queue side = vex::backend::duplicate_queue(ctx.queue(0));
    vex::enqueue(side, y) *= 2; // may run alongside the next line
    x *= 2;
    vex::backend::enqueue_barrier(ctx.queue(0), {vex::backend::enqueue_marker(side)});
    x += y;
    expect(x, {22, 44, 66});

    vex::profiler<> profile(ctx);
    profile.tic_cl("add");
    x += y;
    const double seconds = profile.toc("add");
    std::cout << profile;
    expect(seconds > 0);
}
