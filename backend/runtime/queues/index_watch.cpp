#include "runtime/queues/index_watch.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <cstdint>
#include <cstring>

namespace vex::detail {
namespace {

struct bad_index {
    std::int64_t index;
    std::uint64_t flipped_size;
    std::uint64_t results; ///< 0, unless there were more than there was room for
    std::uint64_t room;
};

} // namespace

const driver::memory& index_watch::report(driver::stream& stream) {
    const std::scoped_lock lock(mutex_);
    if (on_host_ != nullptr) return *report_;
    report_ = stream.allocate_on_host(report_bytes);
    if (!report_) {
        report_ = stream.allocate(report_bytes, 0, nullptr);
        copy_ = stream.allocate_pinned(sizeof(bad_index));
        stream.fill_zero(*report_, 0, report_bytes);
    }
    std::byte* const place = copy_ ? copy_->data() : report_->on_host();
    std::memset(place, 0, sizeof(bad_index));
    on_host_ = place;
    return *report_;
}

void index_watch::fetch(driver::stream& stream) {
    if (is_expected_ && is_expected_.exchange(false) && copy_)
        stream.read(*report_, 0, sizeof(bad_index), copy_->data());
}

void index_watch::raise(driver::stream& stream) {
    std::byte* const place = on_host_;
    if (place == nullptr) return;
    const std::scoped_lock lock(mutex_);
    bad_index found{};
    std::memcpy(&found, place, sizeof found);
    if (found.flipped_size == 0 && found.results == 0) return;

    // Later kernels may still be writing it.
    stream.finish();
    std::memcpy(&found, place, sizeof found);
    if (copy_) stream.fill_zero(*report_, 0, sizeof found);
    std::memset(place, 0, sizeof found);
    if (found.flipped_size == 0)
        throw error(
            formatted("an earlier call on this queue, which left its count in a device_scalar, had {} "
                      "results but an output of only {} items; the others were not written",
                      found.results, found.room));
    throw error(
        formatted("index {} is outside a vector of {} items; an earlier call on this queue gave it to a "
                  "permutation, a pointer or a lambda, and the results of that call are not valid",
                  found.index, ~found.flipped_size));
}

} // namespace vex::detail
