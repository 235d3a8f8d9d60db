#include "runtime/memory/allocation.hpp"

#include "base/text.hpp"
#include "base/threads.hpp"
#include "runtime/memory/pool.hpp"
#include "runtime/queues/registry.hpp"
#include "runtime/queues/state.hpp"
#include "runtime/recording/recorder.hpp"

#include <vexil/backend/event.hpp>
#include <vexil/error.hpp>

#include <algorithm>
#include <span>
#include <utility>

namespace vex::detail {
namespace {

thread_local bool queues_are_chosen = false;

} // namespace

chosen_queues::chosen_queues() : were_chosen_(std::exchange(queues_are_chosen, true)) {}

chosen_queues::~chosen_queues() {
    queues_are_chosen = were_chosen_;
}

allocation::allocation(pool& owner, std::unique_ptr<driver::memory> memory, std::size_t capacity)
    : context_(owner.context_), native_context_(context_->handle()), language_(owner.device_.language),
      owner_(owner.weak_from_this()), owner_serial_(owner.serial_), memory_(std::move(memory)),
      capacity_(capacity), address_(language_ == dialect::cpu ? memory_->handle() : 0) {}

allocation::allocation(driver::foreign_memory found, dialect language)
    : native_context_(found.context), language_(language), memory_(std::move(found.whole)),
      capacity_(found.capacity), address_(found.address), is_ordinary_(false), reusable_(false),
      shared_bytes_(found.capacity) {}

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
    if (!owner || is_forked()) return;
    try {
        if (reusable_) {
            owner->keep(std::move(memory_), capacity_);
            return;
        }
        // If the memory is the caller's own, it may be freed next.
        owner->drain();
        for (const past_user& other : users_)
            if (const auto queue = other.queue.lock(); queue && address_ != 0) queue->drain();
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the memory goes back to the driver
    }
}

// Several of our contexts may stand for one of the driver's. Memory that the caller knows serves them all.
void allocation::require_usable_on(const pool& user) const {
    if (user.context_ == context_ || (shared_bytes_ > 0 && user.context_->handle() == native_context_))
        return;
    throw error(formatted(
        "the buffer {} cannot be used on {}: it belongs to another context; copy it through the host",
        driver::handle_text(memory_->handle()), user.device_.name));
}

const driver::memory& allocation::for_use_on(pool& user, memory_use kind) {
    work_recorder* const log = work_recorder::current();
    if (user.serial_ == only_user_ && user.serial_ == owner_serial_ && log == nullptr) return *memory_;
    require_usable_on(user);
    if (log != nullptr)
        log->note_use(*this, user, kind);
    else if (!queues_are_chosen)
        follow_other_users(user, kind);
    else if (user.serial_ != owner_serial_)
        leave_own_queue();
    return *memory_;
}

// Nothing marks a queue when it uses the memory, which keeps work on one queue free of events. So the user
// waits for all that the other queue holds by now.
void allocation::follow_other_users(pool& user, memory_use kind) {
    if (user.serial_ == only_user_) return;
    require_unforked();
    const std::scoped_lock lock(mutex_);
    if (users_.empty()) users_.push_back({owner_serial_, owner_});
    if (kind == memory_use::read && std::ranges::count(users_, user.serial_, &past_user::serial) > 0) return;

    only_user_ = 0;
    if (user.serial_ != owner_serial_) reusable_ = false;
    for (const past_user& other : std::span(users_).first(kind == memory_use::read ? 1 : users_.size()))
        if (const auto queue = other.queue.lock(); queue && other.serial != user.serial_)
            queue->stream_->go_before(*user.stream_);

    const auto is_gone = [](const past_user& reader) { return reader.queue.expired(); };
    users_.erase(kind == memory_use::write ? users_.begin()
                                           : std::remove_if(users_.begin() + 1, users_.end(), is_gone),
                 users_.end());
    users_.push_back({user.serial_, user.weak_from_this()});
    if (kind == memory_use::write) only_user_ = user.serial_;
}

native_handle allocation::hand_out(dialect wanted, std::size_t offset, std::size_t bytes) {
    require_api(wanted, language_, "buffer");
    if (const auto owner = owner_.lock()) follow_other_users(*owner, memory_use::write);
    leave_own_queue();

    const std::scoped_lock lock(mutex_);
    if (shared_bytes_ == 0) registry<allocation>::get().add(memory_->handle(), shared_from_this());
    shared_bytes_ = std::max(shared_bytes_.load(), offset + bytes);
    return bytes == shared_bytes_ ? memory_->handle() : memory_->window(offset, bytes);
}

// Work from the buffer's previous life may still be in its own queue, which others do not wait for. Nor does
// that queue wait for theirs, so the buffer can have no next life there.
void allocation::leave_own_queue() {
    if (has_left_own_queue_) return;
    if (const auto owner = owner_.lock()) {
        ++owner->waits_;
        owner->stream_->finish();
    }
    reusable_ = false;
    has_left_own_queue_ = true;
}

} // namespace vex::detail
