#pragma once

#include <cstddef>
#include <functional>

namespace vex::detail {

/// Calls `work(begin, end)` on ranges of `grain` numbers that cover [0, count), on the host's cores. If calls
/// throw, the exception from the lowest range is passed on.
void in_parallel(std::size_t count, std::size_t grain,
                 const std::function<void(std::size_t, std::size_t)>& work);

} // namespace vex::detail
