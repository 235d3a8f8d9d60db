#include "harness/program.hpp"

#include "harness/race.hpp"
#include "harness/report.hpp"
#include "harness/suite.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <variant>

namespace bench {

namespace {

constexpr int exit_no_device = 77;

struct options {
    std::vector<int> log2_sizes;
    std::vector<std::string> families = family_names();
    std::vector<std::string> work{};
    std::vector<std::string> libraries{};
    int rounds = 11;
};

void declare(CLI::App& app, options& chosen) {
    // The peers count items in an int, and the float4 kernel takes them in fours.
    app.add_option("-s,--sizes", chosen.log2_sizes, "Item counts, as powers of two")
        ->delimiter(',')
        ->check(CLI::Range(2, 30))
        ->capture_default_str();
    app.add_option("-f,--families", chosen.families, "Only the rows of these families")
        ->delimiter(',')
        ->check(CLI::IsMember(family_names()));
    app.add_option("-w,--work", chosen.work, "Only the rows whose name contains one of these texts");
    app.add_option("-l,--libraries", chosen.libraries, "Only the libraries whose name contains one of these");
    app.add_option("-r,--rounds", chosen.rounds, "Turns per library and row")
        ->check(CLI::Range(1, 10000))
        ->capture_default_str();
}

bool is_wanted(const std::string& name, const std::vector<std::string>& parts) {
    const auto occurs = [&](const std::string& part) { return name.find(part) != std::string::npos; };
    return parts.empty() || std::ranges::any_of(parts, occurs);
}

bool measure(lineup field, const options& chosen) {
    std::erase_if(field.libraries,
                  [&](const library& entrant) { return !is_wanted(entrant.name, chosen.libraries); });
    if (field.libraries.empty()) throw std::invalid_argument("no library matches --libraries");

    report results(field.device, field.libraries);
    for (const int log2_size : chosen.log2_sizes) {
        const auto measure_row = [&](const std::string& name, const workload& work) {
            if (!is_wanted(name, chosen.work)) return;
            const std::size_t input_bytes =
                std::visit([](const auto& kind) { return kind.input_bytes(); }, work);
            results.add({name, log2_size, input_bytes, race(field.libraries, work, chosen.rounds)});
        };
        for (const std::string& family : chosen.families)
            for_each_row(family, std::size_t{1} << log2_size, measure_row);
    }
    if (results.empty()) throw std::invalid_argument("no row matches --work");
    results.finish();
    return results.all_right();
}

} // namespace

int run(const program& benchmark, int argc, char** argv) try {
    options chosen{.log2_sizes = benchmark.log2_sizes};
    CLI::App app(benchmark.summary);
    declare(app, chosen);
    CLI11_PARSE(app, argc, argv);

    const std::optional<lineup> field = benchmark.line_up();
    if (!field) return exit_no_device;
    return measure(*field, chosen) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& failure) {
    std::cerr << argv[0] << ": " << failure.what() << '\n';
    return EXIT_FAILURE;
}

} // namespace bench
