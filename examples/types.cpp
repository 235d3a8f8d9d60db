// Built-ins, atomics, vector types, complex numbers and constants.
#include "expect.hpp"

#include <vexil/complex.hpp>
#include <vexil/vexil.hpp>

#include <complex>

namespace {

void builtins(const vex::Context& ctx) {
    const vex::vector<float> x(ctx, {-1.25f, 2.5f});
    vex::vector<float> whole(ctx, 2);
    const vex::vector<float> rest = fract(x, &whole);
    expect(whole, {-2, 2});
    expect(rest, {0.75f, 0.5f});
}

void atomics(const vex::Context& ctx) {
    const vex::vector<int> bin(ctx, {2, 0, 2, 2});
    vex::vector<int> counts(ctx, {0, 0, 0});
    vex::eval(atomic_add(&vex::permutation(bin)(counts), 1));
    expect(counts, {1, 0, 3});
}

void vector_types(const vex::Context& ctx) {
    VEX_FUNCTION(cl_float2, turn, (cl_float2, p), return (float2)(-p.y, p.x););
    const vex::vector<cl_float2> points(ctx, {{{3, 4}}, {{0, 1}}});
    const vex::vector<float> areas = dot(2 * turn(points), cl_float2{{1, 1}});
    expect(areas, {-2, -2});
}

void complex_numbers(const vex::Context& ctx) {
    using complex = std::complex<double>;
    vex::vector<complex> z(ctx, {{1, 2}, {0, -1}});
    z = z * conj(z) + complex(0, 1);
    expect(z, {{5, 1}, {1, 1}});
    expect(vex::Reductor<complex>(ctx)(z / 2) == complex(3, 1));
}

void constants(const vex::Context& ctx) {
    VEX_CONSTANT(dozen, 12);
    vex::vector<int> x(ctx, {25, 36});
    x = x / dozen() + round(vex::constants::pi());
    expect(x, {5, 6});
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env && vex::Filter::Count(1));
    builtins(ctx);
    atomics(ctx);
    vector_types(ctx);
    complex_numbers(ctx);
    constants(ctx);
}
