// The CPU backend computes on arrays that the program already has, without copying them.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <vector>

int main() {
    const vex::Context ctx(vex::backend::cpu(), vex::Filter::Count(1));
    std::vector<double> samples{3, 1, 2};
    vex::vector<double> x = vex::adopt(ctx.queue(0), samples.data(), samples.size());
    x = 10 * x;
    vex::sort(x); // samples now holds 10, 20 and 30

    expect(vex::vector<double>(ctx, samples), {10, 20, 30});
}
