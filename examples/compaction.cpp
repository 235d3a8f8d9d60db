// Picking items out: by a condition, one from each run, or the least.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <cmath>
#include <cstddef>
#include <tuple>

namespace {

void selections(const vex::Context& ctx) {
    vex::vector<int> x(ctx, {3, -1, 4, -6, 5});

    expect(vex::find_if(x < 0) == 1);
    expect(vex::find_if(x > 9) == x.size());

    vex::vector<int> positive;
    vex::copy_if(x, x > 0, positive);
    expect(positive, {3, 4, 5});

    vex::vector<int> places, squares;
    vex::copy_if(std::tie(vex::element_index(), x * x), x < 0, std::tie(places, squares));
    expect(places, {1, 3});
    expect(squares, {1, 36});

    const std::size_t even = vex::copy_if_into(x, x % 2 == 0, positive);
    expect(even == 2);
    expect(positive, {4, -6, 5});

    const std::size_t negative = vex::stable_partition(x, x < 0);
    expect(x, {-1, -6, 3, 4, 5});
    expect(negative == 2);
}

void runs(const vex::Context& ctx) {
    const vex::vector<int> keys(ctx, {7, 7, 7, 2, 2, 7});
    vex::vector<int> run_keys, lengths;

    vex::unique(keys, run_keys);
    expect(run_keys, {7, 2, 7});

    vex::run_length_encode(keys, run_keys, lengths);
    expect(lengths, {3, 2, 1});
}

void extremes(const vex::Context& ctx) {
    const vex::vector<float> y(ctx, {NAN, 2, 9, 2, 4});
    expect(vex::min_element(y) == 1);
    expect(vex::max_element(y) == 2);
    expect(vex::min_element(fabs(y - 5)) == 4);
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env);
    selections(ctx);
    runs(ctx);
    extremes(ctx);
}
