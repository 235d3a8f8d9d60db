// Clusters points of whole numbers. Each round gives a point to its nearest centre, and moves each centre to
// the mean of its points, until none moves. A centre that gets no point is dropped.
#include "samples.hpp"

struct spot {
    int x, y;
    bool operator==(const spot&) const = default;
};
VEX_STRUCT(spot, x, y);

struct move_centres {
    VEX_MAP(int, spot, (spot, point)(const spot*, centres)(int, k), {
        int nearest = 0, least = INT_MAX;
        for (int c = 0; c < k; ++c) {
            const int dx = point.x - centres[c].x, dy = point.y - centres[c].y;
            if (dx * dx + dy * dy < least) nearest = c;
            least = min(least, dx * dx + dy * dy);
        }
        emit(nearest, point);
    });

    VEX_REDUCE(int, spot, (int, centre)(vex::value_group<spot>, points), {
        long x = 0, y = 0;
        for (ulong i = 0; i < points.size; ++i) {
            x += value_at(points, i).x;
            y += value_at(points, i).y;
        }
        spot mean = {(int)(x / (long)points.size), (int)(y / (long)points.size)};
        emit(centre, mean);
    });
};

static std::vector<spot> move_serially(const std::vector<spot>& points, const std::vector<spot>& centres) {
    std::vector<spot> sums(centres.size()), moved;
    std::vector<int> counts(centres.size());
    for (const spot point : points) {
        const auto distance = [&](spot c) {
            return (point.x - c.x) * (point.x - c.x) + (point.y - c.y) * (point.y - c.y);
        };
        const std::size_t c = std::ranges::min_element(centres, {}, distance) - centres.begin();
        sums[c] = {sums[c].x + point.x, sums[c].y + point.y};
        ++counts[c];
    }
    for (std::size_t c = 0; c < centres.size(); ++c)
        if (counts[c] > 0) moved.push_back({sums[c].x / counts[c], sums[c].y / counts[c]});
    return moved;
}

void k_means(const vex::Context& ctx) {
    std::vector<spot> host;
    for (const int drawn : sample_numbers<int>(2000, 1'000'000))
        host.push_back({drawn / 1000, drawn % 1000});
    const vex::vector<spot> points(ctx, host);

    std::vector<spot> expected(host.begin(), host.begin() + 5), before;
    vex::vector<spot> centres(ctx, expected);
    while (expected != before) {
        centres = vex::map_reduce(move_centres(), points, vex::replicate(centres), centres.size()).values();

        before = std::exchange(expected, move_serially(host, expected));
        expect(centres, expected);
    }
}
