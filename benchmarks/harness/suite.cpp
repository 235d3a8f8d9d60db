#include "harness/suite.hpp"

#include "harness/input.hpp"

#include <cstdint>

namespace bench {

void for_each_row(std::size_t size, const row_visitor& visit) {
    const input<float> x = random_items<float>(size, 1);

    visit("copy, float", copy{x});
    visit("y = x + 2 * z", saxpy{x, random_items<float>(size, 2)});
    visit("sum, float", sum{x});

    visit("scan, uint32", scan<std::uint32_t>{random_items<std::uint32_t>(size, 3)});
    visit("scan, float", scan<float>{x});
    visit("scan, uint64", scan<std::uint64_t>{random_items<std::uint64_t>(size, 4)});
    visit("scan, double", scan<double>{random_items<double>(size, 5)});

    const auto visit_by_key = [&](const std::string& runs, double start_probability) {
        const input<std::uint32_t> keys = random_runs(size, start_probability, 6);
        visit("scan_by_key, " + runs, scan_by_key{keys, x});
        visit("reduce_by_key, " + runs, reduce_by_key{keys, x});
    };
    visit_by_key("mean run 4", 1.0 / 4);
    visit_by_key("mean run 1000", 1.0 / 1000);
    visit_by_key("one run", 0);
}

} // namespace bench
