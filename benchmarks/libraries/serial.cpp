// What one would write without a library.
#include "libraries/libraries.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <queue>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

namespace bench {

namespace {

struct entries {
    contender operator()(const copy& work) const {
        const host_array<float> x = work.x.host();
        const host_array<float> y(x.size());
        return make_contender(work, [=] { std::memcpy(y.data(), x.data(), x.size() * sizeof(float)); }, y);
    }

    template <class T>
    contender operator()(const scan<T>& work) const {
        const host_array<T> x = work.x.host();
        const host_array<T> y(x.size());
        return make_contender(
            work, [=] { std::inclusive_scan(x.begin(), x.end(), y.begin(), typename scan<T>::operation()); },
            y);
    }

    template <class Key, class T>
    contender operator()(const scan_by_key<Key, T>& work) const {
        const host_array<Key> keys = work.keys.host();
        const host_array<T> values = work.values.host();
        const host_array<T> y(keys.size());
        const auto call = [=] {
            T total = y[0] = values[0];
            for (std::size_t i = 1; i < keys.size(); ++i) {
                total = keys[i] == keys[i - 1] ? total + values[i] : values[i];
                y[i] = total;
            }
        };
        return make_contender(work, call, y);
    }

    template <class Key, class T>
    contender operator()(const reduce_by_key<Key, T>& work) const {
        const host_array<Key> keys = work.keys.host();
        const host_array<T> values = work.values.host();
        const host_array<Key> run_keys(work.runs());
        const host_array<T> totals(work.runs());
        const host_array<std::uint32_t> count(1);
        const auto call = [=] {
            std::uint32_t runs = 0;
            for (std::size_t i = 0; i < keys.size(); ++runs) {
                const Key key = keys[i];
                T total = 0;
                for (; i < keys.size() && keys[i] == key; ++i)
                    total += values[i];
                run_keys[runs] = key;
                totals[runs] = total;
            }
            count[0] = runs;
        };
        return make_contender(work, call, run_keys, totals, count);
    }

    contender operator()(const top_k& work) const {
        const host_array<std::uint32_t> keys = work.keys.host();
        const host_array<std::uint32_t> least(work.k);
        return make_contender(work, [=] { std::ranges::partial_sort_copy(keys, least); }, least);
    }

    contender operator()(const histogram& work) const {
        const host_array<std::uint8_t> samples = work.samples.host();
        const host_array<std::uint32_t> counts(histogram::bins);
        const auto call = [=] {
            std::ranges::fill(counts, 0);
            for (const std::uint8_t sample : samples)
                ++counts[sample];
        };
        return make_contender(work, call, counts);
    }

    contender operator()(const reduce_by_group& work) const {
        const host_array<std::uint32_t> keys = work.keys.host();
        const host_array<float> values = work.values.host();
        const host_array<std::uint32_t> group_keys(work.most_groups());
        const host_array<float> totals(work.most_groups());
        const host_array<std::uint32_t> count(1);
        const auto call = [=] {
            std::unordered_map<std::uint32_t, float> table;
            for (std::size_t i = 0; i < keys.size(); ++i)
                table[keys[i]] += values[i];
            std::vector<std::pair<std::uint32_t, float>> groups(table.begin(), table.end());
            std::ranges::sort(groups);
            for (std::size_t i = 0; i < groups.size(); ++i)
                std::tie(group_keys[i], totals[i]) = groups[i];
            count[0] = static_cast<std::uint32_t>(groups.size());
        };
        return make_contender(work, call, group_keys, totals, count);
    }

    /// Dijkstra's algorithm.
    contender operator()(const shortest_paths& work) const {
        const host_array<double> distances(work.shape.rows());
        const auto call = [=, offsets = work.shape.offsets.host(), targets = work.shape.columns.host(),
                           weights = work.weights().host()] {
            using entry = std::pair<double, std::uint32_t>;
            std::priority_queue<entry, std::vector<entry>, std::greater<>> open;
            std::ranges::fill(distances, std::numeric_limits<double>::infinity());
            for (open.emplace(distances[work.source] = 0, work.source); !open.empty();) {
                const auto [distance, vertex] = open.top();
                open.pop();
                if (distance > distances[vertex]) continue;
                for (int k = offsets[vertex]; k < offsets[vertex + 1]; ++k)
                    if (distance + weights[k] < distances[targets[k]])
                        open.emplace(distances[targets[k]] = distance + weights[k], targets[k]);
            }
        };
        return make_contender(work, call, distances);
    }
};

} // namespace

library serial_library() {
    return make_library("Serial",
                        "memcpy, plain loops, std::partial_sort_copy, std::priority_queue and "
                        "std::unordered_map, on one core",
                        entries{});
}

} // namespace bench
