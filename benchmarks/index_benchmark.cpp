// Prints, as Markdown, what the checks of indices cost: gathers and scatters of floats through 32-bit
// indices, beside the same under vex::unchecked.
#include "harness/duel.hpp"
#include "text_stats/best_device.hpp"

#include <vexil/vexil.hpp>

#include <cstdio>
#include <iostream>

namespace {

void measure(const vex::Context& device, const char* name, const vex::vector<std::uint32_t>& order) {
    const vex::vector<float> x = vex::Random<float>()(vex::element_index(0, order.size()), 2);
    vex::vector<float> gathered(device, x.size(), -1);
    vex::vector<float> scattered(device, x.size(), -1);
    vex::vector<float> other(device, x.size(), -2);
    const auto checked = vex::permutation(order);
    const auto unchecked = vex::permutation(vex::unchecked(order));

    const auto gathers = duel(device, {[&] { gathered = checked(x); }, [&] { other = unchecked(x); }});
    vex::precondition(!vex::any_of(device)(gathered != other), "the gathers differ");
    const auto scatters =
        duel(device, {[&] { checked(scattered) = gathered; }, [&] { unchecked(other) = gathered; }});
    vex::precondition(!vex::any_of(device)(scattered != x || other != x),
                      "a scatter does not undo the gather");

    std::printf("| %zu, %s | %.1f | %.2f | %.1f | %.2f |\n", x.size(), name, gathers[1],
                gathers[0] / gathers[1], scatters[1], scatters[0] / scatters[1]);
}

} // namespace

int main() try {
    const vex::Context device = best_device();
    std::cout << device.device(0).name() << "\n\n"
              << "| Indices | Unchecked gather | Checked, as a multiple | Unchecked scatter | Checked, as a "
                 "multiple |\n"
              << "| --- | --: | --: | --: | --: |\n";
    const int largest = vex::is_cpu(device.queue(0)) ? 24 : 28;
    for (int power = 16; power <= largest; power += 4) {
        const std::size_t size = std::size_t{1} << power;
        vex::vector<std::uint32_t> order(device, size);
        vex::argsort(vex::Random<std::uint32_t>()(vex::element_index(0, size), 1), order);
        measure(device, "shuffled", order);
        order = size - 1 - vex::element_index();
        measure(device, "reversed", order);
    }
} catch (const std::exception& failure) {
    std::cerr << "index_benchmark: " << failure.what() << '\n';
    return 1;
}
