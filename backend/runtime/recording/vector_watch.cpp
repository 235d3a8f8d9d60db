#include "runtime/recording/vector_watch.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

namespace vex::detail {

bool vector_watch::begin() {
    if (const auto alive = vector_.lock(); alive && parts_.empty()) {
        parts_ = alive->parts;
        size_ = alive->shape.size();
    }
    return !parts_.empty();
}

void vector_watch::require_unchanged(const char* call) const {
    std::size_t bytes = 0;
    for (const auto& part : parts_)
        bytes += part->bytes();
    const auto alive = vector_.lock();
    const bool has_other_memory = alive && !alive->parts.empty() && alive->parts != parts_;
    const bool is_resized = bytes == 0 && size_ > 0;
    if (!is_resized && !has_other_memory) return;

    throw error(
        formatted("{}: a vector of {} items, which the recording uses in its {}, has been {}{}; a recording "
                  "is tied to its vectors' memory, so record after that",
                  call, size_, operation_, is_resized ? "resized" : "resized, swapped or moved into",
                  has_other_memory ? formatted(", and now has {}", alive->shape.size()) : ""));
}

} // namespace vex::detail
