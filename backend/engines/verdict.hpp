// A word through which a kernel refuses its input. The launches behind that kernel read it, and so can the
// host, without waiting for them: its read takes a stream of its own.
#pragma once

#include <vexil/backend/device_vector.hpp>

#include <memory>

namespace vex::detail {

class verdict {
public:
    explicit verdict(backend::command_queue queue);
    verdict(verdict&&) noexcept;
    ~verdict();

    /// One 32-bit word, which is 0 until a kernel refuses.
    const buffer& word() const;

    /// Says that the kernels which may refuse have been queued.
    void close();

    /// Waits for the work that was queued before close(), and no longer. Call it once, last.
    bool refuses();

private:
    struct desk;
    struct spare_desk;

    backend::command_queue queue_;
    std::unique_ptr<desk> desk_;
};

} // namespace vex::detail
