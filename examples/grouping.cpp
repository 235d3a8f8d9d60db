// Counts and totals for keys that are in no particular order.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <cstddef>
#include <tuple>

namespace {

void histograms(const vex::Context& ctx) {
    const vex::vector<int> ages(ctx, {34, 7, 19, 38, 61, 30});

    vex::vector<int> counts(ctx, 4);
    vex::histogram(ages / 10, counts);
    expect(counts, {1, 1, 0, 3});

    vex::histogram(ages, 0, 80, counts);
    expect(counts, {2, 3, 0, 1});

    const vex::vector<float> hours(ctx, {8, 1, 2, 6, 4, 7.5F});
    vex::vector<float> hours_by_age(ctx, 4);
    vex::histogram(ages, 0, 80, hours, hours_by_age);
    expect(hours_by_age, {3, 21.5F, 0, 4});
}

void totals_by_group(const vex::Context& ctx) {
    const vex::vector<int> year(ctx, {2024, 2023, 2024, 2023, 2023});
    const vex::vector<int> month(ctx, {12, 12, 12, 11, 12});
    const vex::vector<float> sales(ctx, {1, 2, 3, 4, 5});

    vex::vector<int> years, months;
    vex::vector<float> totals;
    vex::reduce_by_group(std::tie(year, month), sales, std::tie(years, months), totals);
    expect(years, {2023, 2023, 2024});
    expect(months, {11, 12, 12});
    expect(totals, {4, 7, 4});

    // The operator need not commute.
    VEX_FUNCTION(float, latest, (float, earlier)(float, later), return later;);
    const std::size_t groups = vex::reduce_by_group(year, sales, years, totals, latest);
    expect(groups == 2);
    expect(totals, {5, 3});
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env);
    histograms(ctx);
    totals_by_group(ctx);
}
