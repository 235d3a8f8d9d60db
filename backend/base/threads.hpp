// The host's threads, and what fork() does to them.
#pragma once

#include <cstddef>
#include <functional>

namespace vex::detail {

/// Calls `work(begin, end)` on ranges of `grain` numbers that cover [0, count), on the host's cores. If calls
/// throw, the exception from the lowest range is passed on. Calls may nest. A range may wait for one that is
/// running, but not for a later one to begin.
void in_parallel(std::size_t count, std::size_t grain,
                 const std::function<void(std::size_t, std::size_t)>& work);

// A driver's threads and locks do not survive fork(), so a child that called it would wait forever. Such a
// child gets errors instead, and its destructors leave the driver's objects alone.

/// A driver calls it before it starts. Until then, children are free to start their own.
void watch_for_forks();

bool is_forked() noexcept;

/// Throws a backend::error in such a child.
void require_unforked();

} // namespace vex::detail
