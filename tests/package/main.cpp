// One source for every backend.
#include <vexil/vexil.hpp>

#include <cstdlib>
#include <iostream>

namespace {

vex::Context open_devices() try {
    vex::Context ctx(vex::Filter::Env);
    vex::precondition(ctx, "the driver lists none");
    return ctx;
} catch (const vex::error& failure) {
    std::cerr << "No device: " << failure.what() << '\n';
    std::quick_exit(EXIT_FAILURE);
}

} // namespace

int main() {
    const vex::Context ctx = open_devices();
    vex::vector<int> squares(ctx, 1000);
    vex::inclusive_scan(2 * vex::element_index() + 1, squares);

    const bool right = squares[999] == 1000 * 1000;
    std::cout << (right ? "Right" : "Wrong") << " on\n" << ctx;
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
