// Usage: sweep [LOG2_SIZE [USE...]]
// Times Vexil under other budgets than its own, on the first GPU that OCL_DEVICE allows, through each backend
// that has it, and checks every result. It prints a table for backend/launch/budgets/, with the best for
// each use that is named, or for all. The times go to standard error.
#include "harness/race.hpp"
#include "harness/suite.hpp"
#include "launch/schedule.hpp"
#include "libraries/libraries.hpp"

#include <vexil/context.hpp>
#include <vexil/error.hpp>

#include <boost/format.hpp>

#include <cmath>
#include <future>
#include <iostream>

namespace {

using vex::detail::tile_budget;
using vex::detail::tile_use;
using budgets = std::vector<tile_budget>;

struct trial {
    tile_use use;
    std::string name;
    std::vector<std::string> rows; ///< with none, the present budget is printed
    budgets candidates;
    std::size_t size = 0; ///< unless it is the command line's
};

budgets every(std::initializer_list<std::pair<unsigned, unsigned>> tiles,
              std::initializer_list<unsigned> prefetches = {0}, unsigned pack_bytes = 16) {
    budgets all;
    for (const auto& [threads, bytes] : tiles)
        for (const unsigned prefetch : prefetches)
            all.push_back({threads, bytes, prefetch, pack_bytes});
    return all;
}

budgets operator+(budgets some, const budgets& more) {
    some.insert(some.end(), more.begin(), more.end());
    return some;
}

std::vector<trial> trials() {
    using enum tile_use;
    constexpr std::size_t small = 1 << 19;
    const budgets scans = every({{128, 176}, {128, 240}, {256, 112}, {256, 240}}, {48}) +
                          every({{128, 304}, {256, 176}}, {32, 48, 64, 96});
    const budgets small_scans = every({{128, 48}, {128, 112}, {128, 176}, {256, 48}, {256, 112}});
    const budgets merges =
        every({{128, 60}, {256, 44}, {256, 60}, {256, 92}, {256, 140}, {512, 44}, {512, 60}});
    return {{for_each, "for_each", {"y = x + 2 * z"}, every({{128, 16}, {256, 16}, {256, 48}, {512, 16}})},
            {reduce,
             "reduce",
             {"sum, float"},
             every({{128, 176}, {256, 80}, {256, 144}, {256, 240}, {512, 80}, {512, 144}})},
            {scan, "scan", {"scan, float", "scan, struct of 8 bytes"}, scans},
            {narrow_scan,
             "narrow_scan",
             {"scan, uint8", "scan, uint16"},
             every({{128, 304}, {128, 448}, {128, 704}, {256, 192}, {256, 320}, {256, 448}}, {32, 64})},
            {wide_scan,
             "wide_scan",
             {"scan, struct of 16 bytes"},
             every({{128, 176}, {256, 144}}, {32}) + every({{128, 224}, {128, 288}, {256, 160}}, {32}, 32) +
                 every({{128, 192}, {128, 320}, {256, 192}}, {32}, 64)},
            {compacting_scan,
             "compacting_scan",
             {"reduce_by_key, mean run 4", "reduce_by_key, mean run 1000"},
             scans},
            {selecting_scan, "selecting_scan", {"copy_if, half"}, scans},
            {small_scan, "small_scan", {"scan, float", "reduce_by_key, mean run 4"}, small_scans, small},
            {small_wide_scan,
             "small_wide_scan",
             {"scan, double", "scan, struct of 16 bytes"},
             small_scans,
             small},
            {radix_keys,
             "radix_keys",
             {"sort, uint32, uniform"},
             every({{256, 256}, {256, 360}, {384, 256}}, {0, 12})},
            {radix_records,
             "radix_records",
             {"sort, uint32 pairs, uniform"},
             every({{256, 256}, {256, 368}, {384, 240}, {512, 368}}, {0, 12})},
            {small_radix,
             "small_radix",
             {"sort, uint32, uniform"},
             every({{256, 128}, {256, 192}, {256, 256}}, {0}),
             2 * small},
            {merge_keys, "merge_keys", {"merge, uint32", "sort, user comparator"}, merges},
            {merge_records, "merge_records", {}, {}},
            {small_merge, "small_merge", {"sort, user comparator"}, merges, small},
            {segments,
             "segments",
             {"segmented_reduce, length 32", "segmented_reduce, length 4096"},
             every({{128, 80}, {128, 112}, {256, 80}, {256, 112}}, {16, 32})},
            {atomics,
             "atomics",
             {"histogram, bytes, uniform"},
             every({{512, 32}, {512, 64}, {1024, 32}, {1024, 64}})},
            {private_bins, "private_bins", {}, {}},
            {digit_counts,
             "digit_counts",
             {"sort, uint32, uniform"},
             every({{256, 64}, {512, 32}, {512, 64}, {1024, 32}})},
            {small_digit_counts,
             "small_digit_counts",
             {"sort, uint32, uniform"},
             every({{256, 16}, {256, 32}, {256, 64}}),
             2 * small},
            {splits, "splits", {"merge, uint32"}, every({{32, 16}, {64, 16}, {128, 16}})},
            {search, "search", {}, {}},
            {short_segments, "short_segments", {}, {}},
            {gathering_segments, "gathering_segments", {}, {}},
            {strided, "strided", {}, {}},
            {stencil, "stencil", {}, {}},
            {crossing, "crossing", {}, {}},
            {axis_fold, "axis_fold", {}, {}},
            {row_fold, "row_fold", {}, {}},
            {window, "window", {}, {}},
            {sparse_rows, "sparse_rows", {}, {}},
            {sharing_sparse_rows, "sharing_sparse_rows", {}, {}},
            {push, "push", {}, {}},
            {pull, "pull", {}, {}}};
}

std::string text_of(const tile_budget& budget) {
    return str(boost::format("{%d, %d, %d, %d, %d}") % budget.threads % budget.thread_bytes %
               budget.prefetch_kib % budget.pack_bytes % budget.blocks_per_unit);
}

/// A context keeps its programs, so the race then compiles nothing. It also reports whatever fails here.
void compile_side_by_side(const std::vector<bench::library>& entrants, const bench::workload& work) {
    std::vector<std::future<void>> calls;
    calls.reserve(entrants.size());
    for (const bench::library& entrant : entrants)
        calls.push_back(std::async(std::launch::async, [entry = entrant.enter(work).value()] {
            entry.restore();
            entry.run();
        }));
}

/// One table serves both backends, whose compilers differ.
std::vector<vex::command_queue> first_gpu_of_each_backend() {
    const std::vector<const vex::backend::driver*> drivers{
#ifdef VEXCL_BACKEND_CUDA
        &vex::backend::cuda(),
#endif
#ifdef VEXCL_BACKEND_OPENCL
        &vex::backend::opencl(),
#endif
    };
    std::vector<vex::command_queue> gpus;
    for (const vex::backend::driver* driver : drivers) {
        try {
            const vex::Context found(*driver, vex::Filter::Env && vex::Filter::GPU && vex::Filter::Count(1));
            if (found) gpus.push_back(found.queue(0));
        } catch (const vex::error& missing) {
            std::cerr << "A backend is left out: " << missing.what() << '\n';
        }
    }
    if (gpus.empty()) throw vex::error("there is no GPU");
    return gpus;
}

/// Adds the logarithm of each candidate's time to its score.
void race_budgets(const vex::command_queue& gpu, tile_use use, const budgets& candidates,
                  const bench::workload& work, std::vector<double>& scores) {
    std::vector<bench::library> entrants;
    for (const tile_budget& budget : candidates) {
        const vex::command_queue home(gpu.context());
        vex::detail::set_overrides(home, {.forced_budget = {{use, budget}}});
        entrants.push_back(bench::vexil_library(text_of(budget), home));
    }
    compile_side_by_side(entrants, work);

    constexpr int rounds = 5;
    const std::vector<bench::outcome> outcomes = bench::race(entrants, work, rounds);
    for (std::size_t c = 0; c < candidates.size(); ++c) {
        const double time = outcomes[c].microseconds.value_or(INFINITY);
        scores[c] += outcomes[c].failure.empty() ? std::log(time) : INFINITY;
        std::cerr << "  " << entrants[c].name << ' ' << time << ' ' << outcomes[c].failure << '\n';
    }
}

/// The first candidate is the present budget, which stays unless another is clearly better.
tile_budget best_of(const std::vector<vex::command_queue>& gpus, const trial& tried,
                    const budgets& candidates, std::size_t size) {
    constexpr double clear_gain = 0.02;
    std::vector<double> scores(candidates.size());
    scores.front() = -clear_gain * static_cast<double>(tried.rows.size() * gpus.size());
    const auto race_row = [&](const std::string& row, const bench::workload& work, bench::fairness) {
        if (std::ranges::count(tried.rows, row) == 0) return;
        for (const vex::command_queue& gpu : gpus) {
            std::cerr << tried.name << ": " << row << " on " << gpu << '\n';
            race_budgets(gpu, tried.use, candidates, work, scores);
        }
    };
    for (const char* family : {"streams", "sorts", "blocks"})
        bench::for_each_row(family, size, race_row);
    return candidates[std::ranges::min_element(scores) - scores.begin()];
}

} // namespace

int main(int argc, char** argv) try {
    bench::keep_freed_host_memory();
    const std::size_t size = std::size_t{1} << (argc > 1 ? std::stoul(argv[1]) : 27);
    const std::vector<std::string> named(argv + std::min(argc, 2), argv + argc);
    const std::vector<vex::command_queue> gpus = first_gpu_of_each_backend();

    std::cout << "// Measured on " << gpus.front().device().name() << " by benchmarks/sweep.cpp.\n";
    for (const trial& each : trials()) {
        tile_budget best = vex::detail::budget_for(gpus.front(), each.use);
        if (named.empty() || std::ranges::count(named, each.name) > 0) {
            budgets others = each.candidates;
            for (tile_budget& other : others) // as many threads on each compute unit as now
                other.blocks_per_unit = best.blocks_per_unit * best.threads / other.threads;
            std::erase(others, best);
            best = best_of(gpus, each, budgets{best} + others, each.size > 0 ? each.size : size);
        }
        std::cout << "{tile_use::" << each.name << ", " << text_of(best) << "},\n" << std::flush;
    }
} catch (const std::exception& failure) {
    std::cerr << "sweep: " << failure.what() << '\n';
    return 1;
}
