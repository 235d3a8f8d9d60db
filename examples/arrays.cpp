// The code of docs/arrays.md.
#include "expect.hpp"

#include <vexil/vexil.hpp>

int main() try {
    const vex::Context ctx(vex::Filter::Env);

    using vex::_, vex::extents, vex::range;
    vex::multi_array<float, 2> a(ctx, extents[2][3], {1, 2, 3, 4, 5, 6});
    vex::multi_array<float, 2> b(ctx, a.shape());

    b = 2 * a + 1;
    b(1, range(0, 2)) = a(0, range(1, 3));
    expect(b.vec(), {3, 5, 7, 2, 3, 13});

    const vex::vector<float> row(ctx, {10, 20, 30});
    b = row + a(_, 0, vex::new_axis); // (3) and (2, 1) broadcast to (2, 3)
    expect(b.vec(), {11, 21, 31, 14, 24, 34});

    b = a - vex::reduce<vex::MEAN>(a, 0);
    expect(b.vec(), {-1.5, -1.5, -1.5, 1.5, 1.5, 1.5});

    const auto e = exp(a - vex::reduce<vex::MAX>(a, 1, vex::keep_axes));
    const vex::multi_array<float, 2> softmax = e / vex::reduce<vex::SUM>(e, 1, vex::keep_axes);

    const vex::vector<float> products = vex::reduce(a, 1, [](auto x, auto y) { return x * y; });
    expect(products, {6, 120});
    expect(softmax(1, 2) > 0.66F && softmax(1, 2) < 0.67F);

    b = vex::shifted(a, {0, -1}, vex::boundary::wrap); // b(i, j) = a(i, j - 1)
    expect(b.vec(), {3, 1, 2, 6, 4, 5});

    b = vex::correlate(a, {{0, 1, 0}, {1, -4, 1}, {0, 1, 0}}, vex::boundary::clamp);
    expect(b.vec(), {4, 3, 2, -2, -3, -4});
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
