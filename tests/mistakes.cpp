// Mistakes in lambdas. Each must give one error, with the words beside it; tests/mistakes checks that.
#include <vexil/vexil.hpp>

// clang-format off
void mistakes([[maybe_unused]] vex::vector<float>& x, [[maybe_unused]] vex::vector<int>& k) {
#ifdef VEXIL_MISTAKES
    vex::sort(x, [](auto a, auto b) { return a < b ? a : b; });                 // write if_else
    vex::sort(x, [](float a, float b) { return a < b; });                       // one `auto` parameter
    vex::inclusive_scan(k, k, [](auto a, auto b) { a += b; });                  // must return a value
    x = vex::make_function([&](auto a) { return a + k; })(x);                   // index it, as in x[i]
    x = vex::make_function([&](auto a) { return k[a]; })(x);                    // an index must be an integer
    vex::sort(k, [n = 0](auto a, auto b) mutable { return a < b + ++n; });      // is not mutable
    x = vex::make_function([](auto a) { float s = 0; s += a; return s; })(x);   // declare a vex::symbolic<T>
#endif
}
