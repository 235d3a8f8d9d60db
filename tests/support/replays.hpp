// Loops whose replays are checked against the same calls made plainly, on twin data.
#pragma once

#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/matrices.hpp"

#include <vexil/builtins.hpp>
#include <vexil/compaction.hpp>
#include <vexil/device_scalar.hpp>
#include <vexil/recording.hpp>
#include <vexil/reduce.hpp>
#include <vexil/scan.hpp>
#include <vexil/sort.hpp>

namespace test {

inline std::vector<unsigned> scrambled_words(std::size_t size) {
    std::vector<unsigned> items(size);
    std::ranges::generate(items, std::mt19937(static_cast<unsigned>(size)));
    return items;
}

/// A power iteration with a shift that keeps changing, so that no two rounds have the same bits.
struct restless_iteration {
    restless_iteration(const queue_list& queues, const host_matrix& matrix)
        : A(matrix.on(queues)), x(queues, matrix.cols, 1.0), y(queues, matrix.cols), norm(queues, 1),
          shift(queues, 0.3) {}

    void step() {
        vex::device_scalar<double> along(x.queue_list());
        vex::tie(y, along) = std::tie(A * x, vex::reduce<vex::SUM>(x * (A * x)));
        const auto next = y + shift * x;
        vex::tie(y, norm) = std::tie(next, vex::reduce<vex::SUM>(next * next));
        x = y / sqrt(norm) + 1e-3 * along / (1 + fabs(along));
        shift = 3.9 * shift * (1 - shift);
    }

    vex::sparse::distributed<vex::sparse::matrix<double>> A;
    vex::vector<double> x;
    vex::vector<double> y;
    vex::device_scalar<double> norm;
    vex::device_scalar<double> shift;
};

/// Scans and sorts, whose totals differ from round to round.
struct churning_words {
    churning_words(const queue_list& queues, std::size_t size)
        : keys(queues, scrambled_words(size)), values(queues, size, 1U), sums(queues, size), count(queues) {}

    void step() {
        vex::inclusive_scan(keys, sums);
        keys = sums * 2654435761U + values;
        vex::sort_by_key(keys, values);
        vex::exclusive_scan_by_key(keys >> 30, values, sums, 1U);
        vex::copy_if_into(sums, keys % 3 == 0, values, count);
        keys ^= values + count;
    }

    vex::vector<unsigned> keys;
    vex::vector<unsigned> values;
    vex::vector<unsigned> sums;
    vex::device_scalar<std::size_t> count;
};

/// Replays in bursts of many lengths, and takes the twin's plain steps between them, on the same queues.
template <class State>
void race_replays(const queue_list& queues, State& replayed, State& plain, std::size_t rounds) {
    const vex::recording step = vex::record(queues, [&] { replayed.step(); });
    for (std::size_t done = 0, burst = 1; done < rounds; done += burst, burst = burst * 3 % 71) {
        step.replay(burst);
        for (std::size_t round = 0; round < burst; ++round)
            plain.step();
        if (burst % 4 != 0) continue;
        replayed.step();
        plain.step();
    }
}

inline void check_iteration(const queue_list& queues, std::size_t size, std::size_t rounds) {
    restless_iteration replayed(queues, banded_matrix(size));
    restless_iteration plain(queues, banded_matrix(size));
    race_replays(queues, replayed, plain, rounds);
    BOOST_TEST(holds(replayed.x, download(plain.x)));
    BOOST_TEST(replayed.norm.get() == plain.norm.get());
    BOOST_TEST(replayed.shift.get() == plain.shift.get());
}

inline void check_churning(const queue_list& queues, std::size_t size, std::size_t rounds) {
    churning_words replayed(queues, size);
    churning_words plain(queues, size);
    race_replays(queues, replayed, plain, rounds);
    BOOST_TEST(holds(replayed.keys, download(plain.keys)));
    BOOST_TEST(holds(replayed.values, download(plain.values)));
}

} // namespace test
