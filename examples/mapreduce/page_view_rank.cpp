// The ten pages of a log with the most views. The first job's records feed the second on the device.
#include "samples.hpp"

#include <map>
#include <ranges>
#include <sstream>

struct count_views {
    VEX_MAP(vex::bytes, int, (vex::bytes, line), {
        ulong size = 0;
        while (size < line.size && line.data[size] != ' ')
            ++size;
        emit(substr(line, 0, size), 1);
    });
    vex::plus<int> combine;
};

struct most_viewed_first {
    VEX_MAP(int, vex::bytes, (vex::bytes, url)(int, views), emit(views, url););
    vex::greater<> compare;
};

void page_view_rank(const vex::Context& ctx) {
    const std::string log = sample_log(5000);
    const auto views = vex::map_reduce(count_views(), vex::text(ctx, log));
    const auto ranked = vex::map_reduce(most_viewed_first(), views);

    std::map<std::string, int> counts;
    std::istringstream lines(log);
    for (std::string url, address, cookie; lines >> url >> address >> cookie;)
        ++counts[url];
    std::multimap<int, std::string, std::greater<>> expected;
    for (const auto& [url, count] : counts)
        expected.emplace(count, url);
    expect(has_pairs(ranked | std::views::take(10), expected | std::views::take(10)));
}
