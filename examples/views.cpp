// Slices, folds along axes, stencils, temporaries, eval, and an operand of one's own.
#include "expect.hpp"

#include <vexil/vexil.hpp>

namespace {

struct linspace {
    float first;
    float step;
    std::size_t size;
};

} // namespace

template <>
struct vex::operand_traits<linspace> {
    static auto as_expression(const linspace& line) {
        return line.first + line.step * vex::element_index(0, line.size);
    }
};

namespace {

using queue_list = std::vector<vex::command_queue>;

void slices(const queue_list& device) {
    using vex::_, vex::extents, vex::range;
    vex::vector<int> a(device, {1, 2, 3, 4, 5, 6});
    const vex::slicer<2> matrix(extents[2][3]);

    vex::vector<int> column = matrix[_][1](a);
    expect(column, {2, 5});

    matrix[0](a) += matrix[1][range(2, -1, -1)](a); // adds row 1, reversed, to row 0
    expect(a, {7, 7, 7, 4, 5, 6});

    column = vex::reduce<vex::SUM>(extents[2][3], a * a, 1);
    expect(column, {147, 77});

    a = vex::reshape(a, extents[3][2], extents[1][0]); // transposes
    expect(a, {7, 4, 7, 5, 7, 6});
}

void stencils(const vex::Context& ctx) {
    vex::vector<float> x(ctx, {0, 1, 4, 9});
    const vex::stencil<float> second_difference(ctx, {1, -2, 1}, 1);
    x += 0.5F * (x * second_difference);
    expect(x, {0.5, 2, 5, 6.5});

    VEX_STENCIL_OPERATOR(rise, float, 3, 1, "return X[1] - X[-1];", ctx);
    x = rise(x);
    expect(x, {1.5, 4.5, 4.5, 1.5});
}

void temporaries(const vex::Context& ctx) {
    const vex::vector<int> x(ctx, {1, 2, 3});
    vex::vector<int> low, high;

    const auto square = vex::make_temp<1>(vex::tag<1>(x) * vex::tag<1>(x));
    vex::tie(low, high) = std::tie(square - 1, square + 1);
    expect(low, {0, 3, 8});
    expect(high, {2, 5, 10});
}

void effects(const queue_list& device) {
    const vex::vector<int> bins(device, {2, 0, 2, 2});
    vex::vector<int> counts(device, {0, 0, 0});

    vex::eval(atomic_add(&vex::permutation(bins)(counts), 1));
    expect(counts, {1, 0, 3});
}

void own_operand(const vex::Context& ctx) {
    vex::vector<float> y(ctx, {10, 20, 30});

    y += linspace{1, 0.5, 3};
    expect(y, {11, 21.5, 32});
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env);
    slices({ctx.queue(0)});
    stencils(ctx);
    temporaries(ctx);
    effects({ctx.queue(0)});
    own_operand(ctx);
}
