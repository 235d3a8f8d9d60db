// What a kernel finds out about the offsets of segments. The launches behind that kernel read it, and so can
// the host, without waiting for them: the kernel leaves a notice in the host's memory, or else the read takes
// a stream of its own.
#pragma once

#include <vexil/backend/device_vector.hpp>

#include <cstdint>
#include <memory>

namespace vex::detail {

class offset_check {
public:
    /// As in kernels/thread/offset_check.cl.
    struct findings {
        std::uint32_t refused = 0;
        std::uint32_t has_long_segment = 0;

        bool operator==(const findings&) const = default;
    };

    explicit offset_check(backend::command_queue queue);
    offset_check(offset_check&&) noexcept;
    ~offset_check();

    /// The findings, which are zeros until a kernel sets them.
    const buffer& memory() const;

    /// Where the kernel must set them a second time.
    const buffer& notice() const;

    /// Says that the kernel which sets them has been queued.
    void close();

    /// Waits for the work that was queued before close(), if that was called. Call it once, last.
    findings read();

private:
    struct desk;
    struct spare_desk;

    const std::byte* fetch_notice();

    backend::command_queue queue_;
    std::unique_ptr<desk> desk_;
};

} // namespace vex::detail
