#include "launch/block_limit.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace vex::detail {
namespace {

thread_local std::size_t current_block_limit = std::numeric_limits<std::size_t>::max();

} // namespace

std::size_t most_threads(const device_traits& device) {
    return std::min(device.max_threads, current_block_limit);
}

block_limit::block_limit(const block_too_large& refusal) : outer_(current_block_limit) {
    const std::size_t lower = std::bit_floor(refusal.max_threads);
    if (lower == 0 || lower >= outer_) throw error(refusal.what());
    current_block_limit = lower;
}

block_limit::~block_limit() {
    current_block_limit = outer_;
}

} // namespace vex::detail
