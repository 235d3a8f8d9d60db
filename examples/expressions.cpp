// Expressions. Each assignment is one kernel, compiled on first use and then cached.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <tuple>

struct point {
    float x;
    float y;

    bool operator==(const point&) const = default;
};
VEX_STRUCT(point, x, y);

namespace {

void arithmetic(const vex::Context& ctx) {
    const vex::vector<float> x(ctx, {1, -4, 9, -16});
    vex::vector<float> y(ctx, x.size());

    y = 2 * fabs(x) + 1;
    expect(y, {3, 9, 19, 33});

    y -= if_else(x > 0, x, 0);
    expect(y, {2, 9, 10, 33});

    y = vex::cast<float>(vex::element_index()) * 0.5f;
    expect(y, {0, 0.5, 1, 1.5});

    const vex::vector<float> z(ctx, {0, 0, 0, 0});
    y = 2 * x + sin(z);
    expect(y, {2, -8, 18, -32});
}

void several_outputs(const vex::Context& ctx) {
    vex::vector<int> a(ctx, {5, 7});
    vex::vector<int> b(ctx, {1, 2});

    vex::tie(a, b) = std::tie(a + b, a - b); // both are read before either is written
    expect(a, {6, 9});
    expect(b, {4, 5});
}

void subranges(const vex::Context& ctx) {
    vex::vector<int> x(ctx, {1, 2, 3, 4, 5});

    vex::subrange(x, 1, 4) = vex::subrange(x, 0, 3) * 10; // all are read first
    expect(x, {1, 10, 20, 30, 5});

    vex::sort(vex::subrange(x, 2, 5));
    expect(x, {1, 10, 5, 20, 30});

    x /= x[2];
    expect(x, {0, 2, 1, 4, 6});
}

void user_functions(const vex::Context& ctx) {
    VEX_FUNCTION(point, make_point, (float, x)(float, y), point p; p.x = x; p.y = y; return p;);
    VEX_FUNCTION(float, squared_length, (point, p), return p.x * p.x + p.y * p.y;);

    const vex::vector<float> t(ctx, {1, 2, 3});
    const vex::vector<point> points = make_point(t, t + 1);
    expect(points, {{1, 2}, {2, 3}, {3, 4}});

    const vex::vector<float> lengths = squared_length(points);
    expect(lengths, {5, 13, 25});
}

// An item that reads other positions needs the whole vector on one device.
void other_positions(const vex::Context& ctx) {
    const vex::vector<int> x(ctx, {10, 20, 30, 40});
    const vex::vector<int> order(ctx, {3, 0, 2, 1});

    vex::vector<int> y = vex::permutation(order)(x);
    expect(y, {40, 10, 30, 20});

    const auto i = vex::element_index();
    y = vex::raw_pointer(x)[(i + 1) % x.size()] - x;
    expect(y, {10, 10, 10, -30});

    const vex::vector<int> cell(ctx, {1, 0, 1, 1});
    vex::vector<int> grid(ctx, 2, 0);
    vex::permutation(cell)(grid) += x;
    expect(grid, {20, 80});

    vex::permutation(vex::unchecked(order))(y) = x;
    expect(y, {20, 40, 30, 10});
}

} // namespace

int main() {
    const vex::Context all_devices(vex::Filter::Env);
    arithmetic(all_devices);
    several_outputs(all_devices);
    subranges(all_devices);
    user_functions(all_devices);

    const vex::Context one_device(vex::Filter::Env && vex::Filter::Count(1));
    other_positions(one_device);
}
