// How many different visitors each page of a log had.
#include "samples.hpp"

#include <map>
#include <set>
#include <sstream>

/// Equal lines form a group, for which the reduce emits one view.
struct drop_repeats {
    VEX_MAP(vex::bytes, int, (vex::bytes, line), emit(line, 0););
    VEX_REDUCE(vex::bytes, int, (vex::bytes, line)(vex::value_group<int>, repeats), {
        ulong size = 0;
        while (size < line.size && line.data[size] != ' ')
            ++size;
        emit(substr(line, 0, size), 1);
    });
};

/// Without a map, the records pass through.
struct add_views {
    vex::plus<int> combine;
};

void page_view_count(const vex::Context& ctx) {
    const std::string log = sample_log(5000);
    const auto visitors = vex::map_reduce(add_views(), vex::map_reduce(drop_repeats(), vex::text(ctx, log)));

    std::set<std::string> seen;
    std::map<std::string, int> expected;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);)
        if (seen.insert(line).second) ++expected[line.substr(0, line.find(' '))];
    expect(has_pairs(visitors, expected));
}
