// The forms of a Fourier transform, as the manual shows them.
#include "expect.hpp"

#include <vexil/fft.hpp>
#include <vexil/vexil.hpp>

int main() {
    using complex = std::complex<float>;
    const vex::Context ctx(vex::Filter::Env && vex::Filter::Count(1));

    const vex::multi_array<float, 2> a(ctx, vex::extents[2][4], {1, 2, 3, 4, 1, 1, 1, 1});
    const vex::multi_array<complex, 2> rows = vex::rfft(a); // the shape (2, 3)
    expect(rows.vec(), {{10, 0}, {-2, 2}, {-2, 0}, {4, 0}, {0, 0}, {0, 0}});

    const vex::multi_array<complex, 2> columns = vex::fft(a, {.axis = 0});
    expect(columns.vec(), {2, 3, 4, 5, 0, 1, 2, 3});

    const vex::multi_array<float, 2> power = vex::norm(vex::rfft(a - 1)); // one kernel
    expect(power.vec(), {36, 8, 4, 0, 0, 0});

    const vex::FFT<float, complex> forward(ctx, {2, 4}, {vex::fft::none, vex::fft::forward});
    const vex::FFT<complex, float> inverse(ctx, {2, 4}, {vex::fft::none, vex::fft::inverse});
    const vex::vector<float> doubled = inverse(2.0f * forward(a.vec()));
    expect(doubled, {2, 4, 6, 8, 2, 2, 2, 2});
}
