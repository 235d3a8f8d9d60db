// Prints, as Markdown, what a lambda costs beside the same code as a VEX_FUNCTION: in a small call, which
// shows the host's share, and in a large one, which shows the kernel's.
#include "harness/duel.hpp"
#include "text_stats/best_device.hpp"

#include <vexil/vexil.hpp>

#include <cstdio>
#include <iostream>

namespace {

using floats = vex::vector<float>;
using words = vex::vector<unsigned>;

/// Each call is `work(function, input, output)`.
template <class Vector, class Twin, class Lambda, class Work>
void compare(const vex::Context& device, const char* name, const Twin& twin, const Lambda& lambda,
             Work work) {
    std::printf("| %s |", name);
    for (const std::size_t size :
         {std::size_t{64}, std::size_t{1} << (vex::is_cpu(device.queue(0)) ? 20 : 26)}) {
        const Vector input = vex::Random<typename Vector::value_type>()(vex::element_index(0, size), 1);
        Vector expected(device, size, 0);
        Vector actual(device, size, 1);
        const auto [of_twin, of_lambda] =
            duel(device, {[&] { work(twin, input, expected); }, [&] { work(lambda, input, actual); }},
                 size < 1000 ? 2000 : 2);
        vex::precondition(!vex::any_of(device)(actual != expected), "the lambda and its twin differ");
        if (size < 1000)
            std::printf(" %.2f | %+.2f |", of_twin, of_lambda - of_twin);
        else
            std::printf(" %.0f | %.2f |\n", of_twin, of_lambda / of_twin);
    }
}

void compare_expressions(const vex::Context& device) {
    const auto assign = [](const auto& f, const auto& x, auto& y) { y = f(x); };
    VEX_FUNCTION(float, damped, (float, x), return 2.0f * exp(-x * x) + sqrt(x););
    compare<floats>(device, "`y = f(x)`, with `exp` and `sqrt`", damped,
                    vex::make_function([](auto x) { return 2.0F * exp(-x * x) + sqrt(x); }), assign);

    VEX_FUNCTION(unsigned, digits, (unsigned, x), return x / 1000 % 10 + x % 7;);
    compare<words>(device, "`y = f(x)`, with divisions", digits,
                   vex::make_function([](auto x) { return x / 1000 % 10 + x % 7; }), assign);
}

void compare_primitives(const vex::Context& device) {
    VEX_FUNCTION(unsigned, last_set, (unsigned, a)(unsigned, b), return b != 0 ? b : a;);
    compare<words>(
        device, "Scan", last_set, [](auto a, auto b) { return if_else(b != 0, b, a); },
        [](const auto& op, const words& x, words& y) { vex::inclusive_scan(x, y, op); });

    VEX_FUNCTION(bool, nearer, (float, a)(float, b), return fabs(a - 0.25f) < fabs(b - 0.25f););
    compare<floats>(
        device, "Sort, with a captured number", nearer,
        [centre = 0.25F](auto a, auto b) { return fabs(a - centre) < fabs(b - centre); },
        [](const auto& order, const floats& x, floats& y) { vex::sort(x, y, order); });
}

} // namespace

int main() try {
    const vex::Context device = best_device();
    std::cout << device.device(0).name() << "\n\n"
              << "| Work | 64 items | The lambda adds | Many items | The lambda, as a multiple |\n"
              << "| --- | --: | --: | --: | --: |\n";
    compare_expressions(device);
    compare_primitives(device);
} catch (const std::exception& failure) {
    std::cerr << "lambda_benchmark: " << failure.what() << '\n';
    return 1;
}
