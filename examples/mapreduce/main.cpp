// Usage: mapreduce [EXAMPLE...]
// Runs the named MapReduce examples, or all eight, on the best device. Each checks itself against serial
// code.
#include "../text_stats/best_device.hpp"
#include "samples.hpp"

#include <iostream>
#include <map>

int main(int argc, char** argv) {
    const std::map<std::string, void (*)(const vex::Context&)> examples{
        {"word_count", word_count},           {"string_match", string_match},
        {"matrix_multiply", matrix_multiply}, {"inverted_index", inverted_index},
        {"similarity", similarity},           {"page_view_rank", page_view_rank},
        {"page_view_count", page_view_count}, {"k_means", k_means}};
    const std::vector<std::string> wanted(argv + 1, argv + argc);
    for (const std::string& name : wanted) {
        if (examples.contains(name)) continue;
        std::cerr << "mapreduce: there is no example named " << name << '\n';
        return 2;
    }

    const vex::Context ctx = best_device();
    for (const auto& [name, run] : examples) {
        if (!wanted.empty() && std::ranges::count(wanted, name) == 0) continue;
        run(ctx);
        std::cout << name << " agrees with the serial code\n";
    }
}
