// It leans on VexCL's indirect includes.
#include <vexcl/vexcl.hpp>

#ifndef ITEMS
#define ITEMS 10
#endif

int main() try {
    const vex::Context ctx(vex::Filter::DoublePrecision && vex::Filter::Env);
    std::cout << ctx << '\n';

    vex::vector<double> x(ctx, ITEMS);
    x = vex::constants::pi() * vex::element_index();
    return x[ITEMS - 1] == boost::math::constants::pi<double>() * (ITEMS - 1) ? 0 : 1;
} catch (const vex::backend::error& failure) {
    std::cerr << failure << '\n';
    return 1;
}
