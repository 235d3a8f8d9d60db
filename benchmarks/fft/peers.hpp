// The libraries that Fourier transforms are measured against. Each plans beforehand, and works on Vexil's own
// vectors, in the order of their queue.
#pragma once

#include <vexil/backend/device_vector.hpp>

#include <functional>
#include <vector>

namespace bench {

enum class peer_direction { forward, inverse, from_reals };

struct peer_transform {
    std::vector<int> lengths;
    int batch;
    bool is_double;
    peer_direction direction;
    vex::detail::buffer from;
    vex::detail::buffer to;

    /// The items of one transform's signal, and of its spectrum.
    std::pair<int, int> distances() const {
        int points = 1;
        for (const int length : lengths)
            points *= length;
        const bool is_real = direction == peer_direction::from_reals;
        return {points, is_real ? points / lengths.back() * (lengths.back() / 2 + 1) : points};
    }
};

/// Planning may overwrite both buffers.
std::function<void()> plan_fftw(const vex::backend::command_queue& queue, const peer_transform& work,
                                bool is_measured);
std::function<void()> plan_cufft(const vex::backend::command_queue& queue, const peer_transform& work);

} // namespace bench
