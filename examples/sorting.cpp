// Sorts, and the primitives that rely on sorted keys.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <tuple>

namespace {

void sorts(const vex::Context& ctx) {
    vex::vector<float> price(ctx, {2.5F, 1, 4, 1});
    vex::vector<int> item(ctx, {0, 1, 2, 3});

    vex::sort_by_key(price, item);
    expect(price, {1, 1, 2.5F, 4});
    expect(item, {1, 3, 0, 2});

    vex::sort(std::tie(price, item), vex::greater<>());
    expect(item, {2, 0, 3, 1});

    VEX_FUNCTION(bool, odd_first, (int, a)(int, b), return a % 2 > b % 2;);
    vex::sort(item, odd_first);
    expect(item, {3, 1, 2, 0});
}

void expressions(const vex::Context& ctx) {
    const vex::vector<int> x(ctx, {3, -7, 1, 5});
    vex::vector<int> y, indices;

    vex::sort(x * x, y);
    expect(y, {1, 9, 25, 49});
    expect(vex::is_sorted(y));

    vex::argsort(abs(x), indices);
    expect(indices, {2, 0, 3, 1});

    vex::top_k(x, 2, y, indices);
    expect(y, {5, 3});
    expect(indices, {3, 0});
}

void sorted_keys(const vex::Context& ctx) {
    const vex::vector<int> a(ctx, {1, 4, 4, 9}), b(ctx, {0, 4, 10});
    vex::vector<int> both, positions;

    vex::merge(a, b, both);
    expect(both, {0, 1, 4, 4, 4, 9, 10});

    vex::lower_bound(a, b, positions);
    expect(positions, {0, 1, 4});
    vex::upper_bound(a, b, positions);
    expect(positions, {0, 3, 4});
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env);
    sorts(ctx);
    expressions(ctx);
    sorted_keys(ctx);
}
