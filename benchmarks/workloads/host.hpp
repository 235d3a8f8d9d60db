// Work whose cost is the host's or the bus's.
#pragma once

#include "workloads/streams.hpp"

namespace bench {

/// From the host's ordinary memory to the device.
struct upload {
    const input<float>& x;

    std::size_t input_bytes() const { return x.bytes(); }
    bool is_right(const host_array<float>& y) const { return copy{x}.is_right(y); }
};

/// The way back.
struct download {
    const input<float>& x;

    std::size_t input_bytes() const { return x.bytes(); }
    bool is_right(const host_array<float>& y) const { return copy{x}.is_right(y); }
};

/// Queues the same expression again and again. The time ends when the last is queued, and not when it is
/// done.
struct launches {
    static constexpr int count = 100;

    saxpy each;

    std::size_t input_bytes() const { return each.input_bytes(); }
    bool is_right(const host_array<float>& y) const { return each.is_right(y); }
};

} // namespace bench
