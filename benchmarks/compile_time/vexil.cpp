// A one-expression program, whose compile time is measured.
#ifdef THROUGH_VEXCL
#include <vexcl/vexcl.hpp>
#else
#include <vexil/vexil.hpp>
#endif

#include <cstdlib>
#include <vector>

int main() {
    const vex::Context ctx(vex::Filter::Env);
    std::vector<float> host(1024, 1);
    const vex::vector<float> x(ctx, host), z(ctx, host);
    vex::vector<float> y(ctx, host.size());

    y = x + 2 * z;

    vex::copy(y, host);
    return host.back() == 3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
