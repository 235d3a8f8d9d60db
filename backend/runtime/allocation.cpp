#include "runtime/allocation.hpp"

#include "core/concat.hpp"
#include "runtime/pool.hpp"
#include "runtime/registry.hpp"
#include "runtime/state.hpp"

#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {

allocation::allocation(pool& owner, std::unique_ptr<driver::memory> memory, std::size_t capacity)
    : context_(owner.context_), native_context_(context_->handle()), language_(owner.device_.language),
      owner_(owner.weak_from_this()), owner_serial_(owner.serial_), memory_(std::move(memory)),
      capacity_(capacity) {}

allocation::allocation(driver::foreign_memory found, dialect language)
    : native_context_(found.context), language_(language), memory_(std::move(found.whole)),
      capacity_(found.capacity), address_(found.address), reusable_(false), shared_bytes_(found.capacity) {}

// CUDA may give a freed address out again while an allocation that is no longer used still stands for it.
std::shared_ptr<allocation> allocation::adopt(driver::foreign_memory found, dialect language) {
    const native_handle handle = found.whole->handle();
    auto known = registry<allocation>::get().find(handle, [&](const allocation& each) {
        return each.context_ || (each.native_context_ == found.context && each.capacity_ == found.capacity);
    });
    if (known) return known;
    return registry<allocation>::get().add(
        handle, std::shared_ptr<allocation>(new allocation(std::move(found), language)));
}

allocation::~allocation() {
    const auto owner = owner_.lock();
    if (!owner) return;
    try {
        if (reusable_)
            owner->keep(std::move(memory_), capacity_);
        else
            owner->stream_->drain();  // if the memory is the caller's own, it may be freed next
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the memory goes back to the driver
    }
}

// Several of our contexts may stand for one of the driver's. Memory that the caller knows serves them all.
void allocation::require_usable_on(const pool& user) const {
    if (user.context_ == context_ || (shared_bytes_ > 0 && user.context_->handle() == native_context_))
        return;
    throw error(concat("the buffer ", driver::handle_text(memory_->handle()), " cannot be used on ",
                       user.device_.name, ": it belongs to another context; copy it through the host"));
}

const driver::memory& allocation::for_use_on(const pool& user) {
    if (user.serial_ == owner_serial_) return *memory_;
    require_usable_on(user);
    leave_own_queue();
    return *memory_;
}

native_handle allocation::hand_out(dialect wanted, std::size_t offset, std::size_t bytes) {
    require_api(wanted, language_, "buffer");
    leave_own_queue();

    const std::scoped_lock lock(handing_out_);
    if (shared_bytes_ == 0) registry<allocation>::get().add(memory_->handle(), shared_from_this());
    shared_bytes_ = std::max(shared_bytes_.load(), offset + bytes);
    return bytes == shared_bytes_ ? memory_->handle() : memory_->window(offset, bytes);
}

// Work from the buffer's previous life may still be in its own queue, which others do not wait for. Nor does
// that queue wait for theirs, so the buffer can have no next life there.
void allocation::leave_own_queue() {
    if (has_left_own_queue_) return;
    if (const auto owner = owner_.lock()) owner->stream_->finish();
    reusable_ = false;
    has_left_own_queue_ = true;
}

} // namespace vex::detail
