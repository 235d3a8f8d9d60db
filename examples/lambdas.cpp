// Device code as generic lambdas. docs/lambdas.md shows these.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <array>

struct particle {
    float mass;
    float speed;

    bool operator==(const particle&) const = default;
};
VEX_STRUCT(particle, mass, speed);

namespace {

void in_primitives(const vex::Context& ctx) {
    vex::vector<float> x(ctx, {9, 0, 4, 6.5});
    const float centre = 5;
    vex::sort(x, [centre](auto a, auto b) { return fabs(a - centre) < fabs(b - centre); });
    expect(x, {4, 6.5, 9, 0});

    vex::vector<float> y;
    vex::inclusive_scan(x, y, [](auto a, auto b) { return if_else(b != 0, b, a); });
    expect(y, {4, 6.5, 9, 9});

    const auto product = vex::get_reductor<float>(ctx, [](auto a, auto b) { return a * b; });
    expect(product(y) == 2106);

    const vex::vector<int> prices(ctx, {30, 10, 20});
    vex::vector<int> goods(ctx, {0, 1, 2, 1});
    vex::sort(goods, [&prices](auto a, auto b) { return prices[a] < prices[b]; });
    expect(goods, {1, 1, 2, 0});
}

void in_expressions(const vex::Context& ctx) {
    const vex::vector<float> x(ctx, {0, 1, 2});
    const std::array coefficients{2.0f, 0.0f, 1.0f};
    const auto polynomial = vex::make_function([&](auto t) {
        vex::symbolic<float> sum = 0;
        for (const float c : coefficients)
            sum = sum * t + c;
        return sum;
    });
    const vex::vector<float> y = polynomial(x) - x;
    expect(y, {1, 2, 7});

    vex::vector<particle> particles(ctx, {{1, 2}, {4, 1}, {2, 0}});
    const auto kicked = vex::make_function([](auto p, auto impulse) {
        p.speed += impulse / p.mass;
        return p;
    });
    particles = kicked(particles, x);
    expect(particles, {{1, 2}, {4, 1.25}, {2, 1}});
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env);
    in_primitives(ctx);
    in_expressions(ctx);
}
