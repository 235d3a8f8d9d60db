// Usage: job_benchmark MEGABYTES
// Times MapReduce jobs whose input is already on the best device, checks them, and prints Markdown. A time is
// the median of five warm runs.
#include "../../examples/text_stats/best_device.hpp"
#include "../../tools/word_jobs.hpp"
#include "hash_count.hpp"
#include "zipf_text.hpp"

#include <vexil/copy.hpp>
#include <vexil/element_index.hpp>
#include <vexil/grouping.hpp>
#include <vexil/random.hpp>

#include <array>
#include <chrono>
#include <cstdio>

namespace {

struct sum_by_remainder {
    VEX_MAP(std::uint32_t, std::uint32_t, (std::uint32_t, item)(std::uint32_t, mask),
            emit(item& mask, item >> 24););
    vex::plus<std::uint32_t> combine;
};

double milliseconds(const vex::Context& ctx, const std::function<void()>& work) {
    std::array<double, 5> times{};
    work();
    for (double& time : times) {
        ctx.finish();
        const auto start = std::chrono::steady_clock::now();
        work();
        ctx.finish();
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void time_word_count(const vex::Context& ctx, std::size_t bytes) {
    const std::string host = words::make_text(bytes);
    const vex::text text(ctx, host, vex::split_at::words);
    vex::record_set<vex::bytes, std::uint64_t> counts;
    const double time = milliseconds(ctx, [&] { counts = vex::map_reduce(command::count_pieces(), text); });

    std::vector<words::word_count> expected = words::hash_count(host);
    std::ranges::sort(expected);
    vex::precondition(std::ranges::equal(counts, expected,
                                         [](const auto& a, const auto& b) {
                                             return a.first == b.first && a.second == b.second;
                                         }),
                      "the word counts are wrong");
    std::printf("| Word count, %.2f GB/s | %.2f | |\n", static_cast<double>(bytes) / time / 1e6, time);
}

std::vector<std::uint32_t> on_host(const vex::vector<std::uint32_t>& items) {
    std::vector<std::uint32_t> host(items.size());
    vex::copy(items, host);
    return host;
}

void time_fixed_records(const vex::Context& ctx, std::size_t bytes) {
    vex::vector<std::uint32_t> items(ctx, bytes / sizeof(std::uint32_t)), keys, totals;
    items = vex::Random<std::uint32_t>()(vex::element_index(), 1);
    for (const std::uint32_t groups : {1U << 4, 1U << 20}) {
        vex::record_set<std::uint32_t, std::uint32_t> sums;
        const double job =
            milliseconds(ctx, [&] { sums = vex::map_reduce(sum_by_remainder(), items, groups - 1); });
        const double peer =
            milliseconds(ctx, [&] { vex::reduce_by_group(items & (groups - 1), items >> 24, keys, totals); });
        vex::precondition(on_host(sums.keys()) == on_host(keys) && on_host(sums.values()) == on_host(totals),
                          "the sums are wrong");
        std::printf("| Sums of uint32, %u keys | %.2f | %.2f (%.2fx) |\n", groups, job, peer, peer / job);
    }
}

} // namespace

int main(int argc, char** argv) {
    const std::size_t bytes = (argc > 1 ? std::stoul(argv[1]) : 100) * 1'000'000;
    const vex::Context ctx = best_device();
    std::printf("| %zu MB on %s | MapReduce, ms | `reduce_by_group` |\n| --- | --: | --: |\n",
                bytes / 1'000'000, ctx.device(0).name().c_str());
    time_word_count(ctx, bytes);
    std::fflush(stdout);
    time_fixed_records(ctx, bytes);
}
