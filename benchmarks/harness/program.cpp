#include "harness/program.hpp"

#include "harness/floor.hpp"
#include "harness/race.hpp"
#include "harness/report.hpp"
#include "harness/results_file.hpp"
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

// Every library holds a row's input and output at once. At 2^30 items, this leaves out the rows of 8 bytes or
// more.
constexpr std::size_t most_input_bytes = std::size_t{5} << 30;

struct options {
    std::vector<std::size_t> sizes;
    std::vector<std::string> families = family_names();
    std::vector<std::string> work{};
    std::vector<std::string> libraries{};
    int rounds = 11;
    std::string json{};
};

void declare(CLI::App& app, options& chosen) {
    // The peers count items in an int.
    app.add_option("-s,--sizes", chosen.sizes, "Item counts; a number up to 30 means 2 to that power")
        ->delimiter(',')
        ->check(CLI::Range(2, 1 << 30))
        ->capture_default_str();
    app.add_option("-f,--families", chosen.families, "Only the rows of these families")
        ->delimiter(',')
        ->check(CLI::IsMember(family_names()));
    app.add_option("-w,--work", chosen.work, "Only the rows whose name contains one of these texts");
    app.add_option("-l,--libraries", chosen.libraries, "Only the libraries whose name contains one of these");
    app.add_option("-j,--json", chosen.json, "A file to which each row is appended, as a line of JSON");
    app.add_option("-r,--rounds", chosen.rounds, "Turns per library and row")
        ->check(CLI::Range(1, 10000))
        ->capture_default_str();
}

bool is_wanted(const std::string& name, const std::vector<std::string>& parts) {
    const auto occurs = [&](const std::string& part) { return name.find(part) != std::string::npos; };
    return parts.empty() || std::ranges::any_of(parts, occurs);
}

std::size_t items_for(std::size_t size) {
    return size <= 30 ? std::size_t{1} << size : size;
}

bool is_fair(fairness standing, const lineup& field) {
    return standing == fairness::fair || (standing == fairness::unfair_to_cub &&
                                          std::ranges::count(field.libraries, "CUB", &library::name) == 0);
}

bool measure(lineup field, const options& chosen) {
    std::erase_if(field.libraries,
                  [&](const library& entrant) { return !is_wanted(entrant.name, chosen.libraries); });
    if (field.libraries.empty()) throw std::invalid_argument("no library matches --libraries");

    constexpr std::size_t least_copied = std::size_t{1} << 22;
    constexpr std::size_t most_copied = std::size_t{1} << 28;
    const std::size_t largest = items_for(std::ranges::max(chosen.sizes, {}, items_for));
    const double bandwidth =
        copy_bandwidth(field.libraries, std::clamp(largest, least_copied, most_copied), chosen.rounds);

    report results(field.device, field.libraries);
    for (const std::size_t size : chosen.sizes) {
        for (const std::string& family : chosen.families) {
            const auto race_row = [&](const std::string& name, const workload& work, fairness standing) {
                const std::size_t input_bytes =
                    std::visit([](const auto& kind) { return kind.input_bytes(); }, work);
                if (!is_wanted(name, chosen.work) || input_bytes > most_input_bytes) return;
                const row measured{family,
                                   name,
                                   is_fair(standing, field),
                                   items_for(size),
                                   input_bytes,
                                   bandwidth > 0 ? static_cast<double>(least_bytes(work)) / bandwidth : 0,
                                   race(field.libraries, work, chosen.rounds, field.warm_up)};
                if (!chosen.json.empty()) append_result(chosen.json, field, measured);
                results.add(measured);
            };
            for_each_row(family, items_for(size), race_row);
        }
    }
    if (results.empty()) throw std::invalid_argument("no row matches --work");
    results.finish();
    return results.all_right();
}

} // namespace

int run(const program& benchmark, int argc, char** argv) try {
    options chosen{.sizes = benchmark.sizes};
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
