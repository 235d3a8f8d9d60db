// A first look: one fused assignment, a sum, and totals by key.
#include <vexil/vexil.hpp>

#include <cstdlib>
#include <iostream>

int main() {
    vex::Context ctx(vex::Filter::Env);
    vex::vector<int> id(ctx, {10, 11, 20, 30, 31, 32});
    vex::vector<float> price(ctx, {2, 4, 8, 1, 3, 5}), count(ctx, {1, 2, 1, 4, 2, 1});

    price = if_else(count > 1, price / 2, price); // one kernel

    vex::Reductor<float, vex::SUM> sum(ctx);
    const float revenue = sum(price * count);

    vex::vector<int> groups;
    vex::vector<float> totals;
    vex::reduce_by_key(id / 10, price * count, groups, totals); // one pass, no temporaries
    std::cout << ctx << revenue << '\n' << totals;

    const bool right =
        revenue == 24 && totals.size() == 3 && totals[0] == 6 && totals[1] == 8 && totals[2] == 10;
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
