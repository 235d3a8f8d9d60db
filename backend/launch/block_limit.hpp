// A kernel's largest block is known only once it is compiled, and so only after a shape was chosen for it. An
// engine that meets the limit therefore plans again under it. Nothing is remembered, so that a shape stays a
// function of the device and the kernels, whatever ran before; the refused kernel is found in the cache.
#pragma once

#include "runtime/programs/programs.hpp"

#include <cstddef>

namespace vex::detail {

/// The most threads that a plan may put in a block.
std::size_t most_threads(const device_traits& device);

/// Lowers most_threads() on this thread while it is alive.
class block_limit {
public:
    /// Throws an error with the same message if the plan was under that limit already.
    explicit block_limit(const block_too_large& refusal);
    block_limit(const block_limit&) = delete;
    block_limit& operator=(const block_limit&) = delete;
    ~block_limit();

private:
    std::size_t outer_;
};

/// `work` plans and launches. It must be able to start afresh before any of its launches.
template <class Work>
auto within_block_limits(const Work& work) -> decltype(work()) try {
    return work();
} catch (const block_too_large& refusal) {
    const block_limit lower(refusal);
    return within_block_limits(work);
}

} // namespace vex::detail
