// Reductions and scans. Any input may be an expression, and any operator that is associative will do.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <cstddef>
#include <tuple>

namespace {

void reductions(const vex::Context& ctx) {
    const vex::vector<int> x(ctx, {3, -1, 4, -6});

    const vex::Reductor<int, vex::SUM> sum(ctx);
    const vex::Reductor<int, vex::MAX> largest(ctx);
    expect(sum(x * x) == 62);
    expect(sum(x < 0) == 2);
    expect(largest(abs(x)) == 6);
}

void scans(const vex::Context& ctx) {
    const vex::vector<int> x(ctx, {3, 0, 0, 4, 0});
    vex::vector<int> y(ctx, x.size());

    vex::inclusive_scan(x, y);
    expect(y, {3, 3, 3, 7, 7});

    vex::exclusive_scan(x != 0, y, 100);
    expect(y, {100, 101, 101, 101, 102});

    // The operator need not commute.
    VEX_FUNCTION(int, last_nonzero, (int, earlier)(int, later), return later != 0 ? later : earlier;);
    vex::inclusive_scan(x, y, last_nonzero);
    expect(y, {3, 3, 3, 4, 4});

    vex::adjacent_difference(x, y);
    expect(y, {3, -3, 0, 4, -4});
}

void scans_by_key(const vex::Context& ctx) {
    const vex::vector<int> keys(ctx, {7, 7, 7, 2, 2, 7});
    const vex::vector<int> values(ctx, {1, 2, 3, 4, 5, 6});
    vex::vector<int> y(ctx, keys.size());

    vex::inclusive_scan_by_key(keys, values, y);
    expect(y, {1, 3, 6, 4, 9, 6});

    vex::exclusive_scan_by_key(keys, values, y);
    expect(y, {0, 1, 3, 0, 4, 0});
}

void totals_by_key(const vex::Context& ctx) {
    const vex::vector<int> year(ctx, {2023, 2023, 2023, 2024, 2024});
    const vex::vector<int> month(ctx, {11, 12, 12, 12, 12});
    const vex::vector<float> sales(ctx, {1, 2, 3, 4, 5});

    vex::vector<int> years, months;
    vex::vector<float> totals;
    vex::reduce_by_key(std::tie(year, month), sales, std::tie(years, months), totals);
    expect(years, {2023, 2023, 2024});
    expect(months, {11, 12, 12});
    expect(totals, {1, 5, 9});

    // These outputs keep their size, and the runs go at their front.
    const std::size_t runs = vex::reduce_by_key_into(year, sales, years, totals);
    expect(runs == 2 && totals[0] == 6 && totals[1] == 9);
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env);
    reductions(ctx);
    scans(ctx);
    scans_by_key(ctx);
    totals_by_key(ctx);
}
