// Interpolation and shared memory. docs/vexcl-extras.md shows these.
#include "expect.hpp"

#include <vexcl/mba.hpp>
#include <vexcl/svm_vector.hpp>

namespace {

void interpolate(const vex::Context& ctx) {
    const std::vector<std::array<double, 2>> points{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0.5, 0.5}};
    const std::vector<double> heights{0, 1, 1, 2, 5};
    const vex::mba<2> surface(ctx, {0, 0}, {1, 1}, points, heights, {2, 2});

    const vex::vector<double> t(ctx, {0, 0.5, 1});
    const vex::vector<double> along_diagonal = surface(t, t);
    expect(vex::vector<double>(round(100 * along_diagonal)), {0, 500, 200});
}

void share(const vex::Context& ctx) {
    vex::svm_vector<int> x(ctx.queue(0), 3);
    x = 10 * vex::element_index();
    const auto items = x.map(vex::backend::MAP_READ);
    expect(items[2] == 20 && items.get() == x.get());
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env);
    interpolate(ctx);
    share(ctx);
}
