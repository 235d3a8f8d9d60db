// Products of matrices; scans and sorts along an axis; joining, printing and saving arrays; 16-bit reals.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <cstdio>
#include <sstream>

namespace {

using vex::extents;

void products(const vex::Context& ctx) {
    const vex::multi_array<float, 2> a(ctx, extents[2][3], {1, 2, 3, 4, 5, 6});
    const vex::multi_array<float, 2> gram = vex::matmul(a, vex::transpose(a));
    expect(gram.vec(), {14, 32, 32, 77});

    const vex::vector<float> x(ctx, {1, 0, -1});
    const vex::vector<float> y = 2 * vex::matmul(a + 1, x);
    expect(y, {-4, -4});

    const vex::multi_array<float, 2> c = vex::tensordot(a, gram, {0}, {1});
    expect(c.vec(), {142, 340, 188, 449, 234, 558});
}

void lines(const vex::Context& ctx) {
    vex::multi_array<int, 2> a(ctx, extents[2][3], {3, 1, 2, 0, 5, 4});
    vex::multi_array<int, 2> b = vex::inclusive_scan(a, 1);
    expect(b.vec(), {3, 4, 6, 0, 5, 9});

    b = vex::argsort(a, 1);
    vex::sort(a, 0, vex::greater<>());
    expect(b.vec(), {1, 2, 0, 0, 2, 1});
    expect(a.vec(), {3, 5, 4, 0, 1, 2});

    std::ostringstream out;
    out << vex::concatenate(a, 10 * b, 1);
    expect(out.str() == "[[ 3  5  4 10 20  0]\n"
                        " [ 0  1  2  0 20 10]]");
}

void files(const vex::Context& ctx) {
    const vex::multi_array<float, 2> a(ctx, extents[2][2], {1, 2, 3, 4});
    vex::save_npy("a.npy", a);
    const auto again = vex::load_npy<double, 2>(ctx, "a.npy");
    expect(again.vec(), {1, 2, 3, 4});
    std::remove("a.npy");
}

void narrow_reals(const vex::Context& ctx) {
    vex::vector<vex::float16> x(ctx, 10'000, 300.0F);
    x = sqrt(x * x) + 1; // the square would overflow a float16
    expect(vex::Reductor<float>(ctx)(x) == 3'010'000);
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env);
    products(ctx);
    lines(ctx);
    files(ctx);
    narrow_reals(ctx);
}
