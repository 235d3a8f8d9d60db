#include "runtime/memory/buffer.hpp"

#include "base/text.hpp"
#include "runtime/exchange/rank_transfer.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/queues/state.hpp"
#include "runtime/recording/recorder.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <cstring>
#include <limits>
#include <new>

namespace vex::detail {
namespace {

constexpr backend::mem_flags copy_host_pointer = 1 << 5; // OpenCL's value

/// The driver's memory for a range of bytes, which must lie within the buffer.
const driver::memory& checked_range(const backend::command_queue& queue, const buffer& memory,
                                    std::size_t offset, std::size_t bytes,
                                    memory_use kind = memory_use::write) {
    if (offset > memory.bytes() || bytes > memory.bytes() - offset)
        throw error(formatted("copy: {} bytes from offset {} do not fit in a buffer of {}", bytes, offset,
                              memory.bytes()));
    return memory.memory()->for_use_on(*queue.state().memory, kind);
}

void require_host_pointer(const void* host) {
    if (host == nullptr) throw error("copy: the host pointer is null");
}

/// Two allocations may stand for the same bytes of the caller's, so addresses count where both have one.
bool are_comparable(const buffer& a, const buffer& b) {
    return a.memory() && b.memory() &&
           (a.memory() == b.memory() || (a.memory()->address() != 0 && b.memory()->address() != 0));
}

std::uintptr_t start_of(const buffer& items) {
    return items.memory()->address() + items.offset();
}

/// A driver may fail on one rank only, so the others must hear of it.
template <class Work>
void on_driver(const backend::command_queue& queue, const Work& work) try {
    work();
} catch (const backend::error&) {
    ranks_of(queue).fail(std::current_exception());
}

/// Each replay starts from the host's items too. They are also there at once, in case the buffer is kept.
void fill_in_each_replay(const backend::command_queue& queue, const buffer& target, const void* host) {
    buffer original;
    {
        const unrecorded now;
        original = buffer(queue, target.bytes(), host);
        copy_bytes(queue, original, 0, target, 0, target.bytes());
    }
    copy_bytes(queue, original, 0, target, 0, target.bytes());
}

/// The host's view of a buffer: the memory itself where the device allows, otherwise a copy.
class mapping {
public:
    mapping(backend::command_queue queue, buffer mapped, map_access access)
        : queue_(std::move(queue)), buffer_(std::move(mapped)), access_(access) {
        require_unrecorded("map()");
        const driver::memory& usable = memory();
        queue_.finish();
        direct_ = queue_.state().stream->map(usable, buffer_.offset(), buffer_.bytes());
        if (direct_ != nullptr) return;
        copy_ = std::make_unique_for_overwrite<line[]>(buffer_.bytes() / sizeof(line) + 1);
        ranks_of(queue_).alone(
            [&] { buffer_.read_bytes(queue_, 0, buffer_.bytes(), data(), completion::blocking); });
    }
    mapping(const mapping&) = delete;
    mapping& operator=(const mapping&) = delete;

    /// It waits on the stream itself, which leaves any report of a bad index to a wait that can throw.
    ~mapping() {
        try {
            const unrecorded now;
            driver::stream& stream = *queue_.state().stream;
            if (direct_ != nullptr) {
                stream.unmap(memory(), direct_);
            } else if (access_ == map_access::read_write) {
                buffer_.write_bytes(queue_, 0, buffer_.bytes(), data(), completion::queued);
                stream.finish();
                ++queue_.state().waits;
            }
        } catch (const error&) { // NOLINT(bugprone-empty-catch): a failed device fails the next call too
        }
    }

    void* data() const { return direct_ != nullptr ? direct_ : copy_.get(); }

private:
    struct alignas(128) line {
        std::byte bytes[128];
    };

    const driver::memory& memory() const {
        return checked_range(queue_, buffer_, 0, buffer_.bytes(),
                             access_ == map_access::read ? memory_use::read : memory_use::write);
    }

    backend::command_queue queue_;
    buffer buffer_;
    map_access access_;
    void* direct_ = nullptr;
    std::unique_ptr<line[]> copy_;
};

} // namespace

std::size_t byte_count(std::size_t items, std::size_t item_bytes) {
    if (items > std::numeric_limits<std::size_t>::max() / item_bytes)
        throw backend::out_of_memory(formatted(
            "out of memory: {} items of {} bytes are more than 64-bit sizes allow", items, item_bytes));
    return items * item_bytes;
}

buffer::buffer(const backend::command_queue& queue, std::size_t bytes, const void* host,
               backend::mem_flags flags)
    : bytes_(bytes) {
    if (bytes == 0) return;
    pool& source = *queue.state().memory;
    flags &= ~copy_host_pointer;
    const bool is_plain = flags == 0 || flags == backend::MEM_READ_WRITE ||
                          (queue.device().traits().language == dialect::cuda && flags != shared_with_host);
    const bool shares_host = !is_plain && (flags & use_host_pointer) != 0;

    void* const shared = shares_host ? const_cast<void*>(host) : nullptr;
    on_driver(queue, [&] {
        memory_ = flags == awaited_result ? source.allocate_result(bytes)
                  : is_plain              ? source.allocate(bytes)
                                          : source.allocate_special(bytes, flags, shared);
    });
    if (host == nullptr || shares_host) return;
    if (records_work())
        fill_in_each_replay(queue, *this, host);
    else
        write_bytes(queue, 0, bytes, host, completion::blocking);
}

std::size_t buffer::capacity() const {
    return memory_ ? memory_->capacity() - offset_ : 0;
}

void* buffer::shared_address() const {
    return memory_ ? from_handle<void*>(start_of(*this)) : nullptr;
}

buffer buffer::window(std::size_t offset, std::size_t bytes) const {
    if (bytes == 0) return {};
    buffer part = *this;
    part.offset_ += offset;
    part.bytes_ = bytes;
    return part;
}

buffer buffer::resized(std::size_t bytes) const {
    if (bytes > capacity()) throw error(formatted("a buffer of {} bytes cannot hold {}", capacity(), bytes));
    buffer same = *this;
    same.bytes_ = bytes;
    return same;
}

void buffer::write_bytes(const backend::command_queue& queue, std::size_t offset, std::size_t bytes,
                         const void* host, completion wait) const {
    if (bytes == 0) return;
    require_host_pointer(host);
    require_unrecorded("a copy from the host (vex::copy, write_data or x[i] = value)");
    const driver::memory& memory = checked_range(queue, *this, offset, bytes);
    if (is_remote(queue)) return;
    offset += offset_;
    queue_state& state = queue.state();
    state.transferred_bytes += bytes;
    on_driver(queue, [&] {
        if (staging::pays_for(queue.device().traits(), bytes))
            state.transfers.write(*state.stream, memory, offset, bytes, static_cast<const std::byte*>(host));
        else
            state.stream->write(memory, offset, bytes, host);
        if (wait == completion::blocking) queue.finish();
    });
}

void buffer::read_bytes(const backend::command_queue& queue, std::size_t offset, std::size_t bytes,
                        void* host, completion wait) const {
    if (bytes == 0) return;
    require_host_pointer(host);
    require_unrecorded();
    const driver::memory& memory = checked_range(queue, *this, offset, bytes, memory_use::read);
    if (rank_group& ranks = ranks_of(queue); ranks.size() > 1) {
        shared_call("a read of a buffer", {queue}).number("from byte", offset);
        const shared_read own{{queue, window(offset, bytes)}, static_cast<std::byte*>(host)};
        return read_everywhere(ranks, {&own, 1});
    }
    offset += offset_;
    queue_state& state = queue.state();
    state.transferred_bytes += bytes;
    if (memory.on_host() != nullptr) {
        queue.finish();
        std::memcpy(host, memory.on_host() + offset, bytes);
        return;
    }
    const device_traits& device = queue.device().traits();
    if (staging::pays_for(device, bytes) ||
        (wait == completion::blocking && staging::pays_for_waiting_read(device))) {
        state.indices.fetch(*state.stream);
        state.transfers.read(*state.stream, memory, offset, bytes, static_cast<std::byte*>(host));
        return state.end_wait();
    }
    state.stream->read(memory, offset, bytes, host);
    if (wait == completion::blocking) queue.finish();
}

std::pair<void*, unmapper> buffer::map_bytes(const backend::command_queue& queue, map_access access) const {
    if (bytes_ == 0) return {};
    const auto view = std::make_shared<mapping>(queue, *this, access);
    return {view->data(), {view}};
}

void buffer::require_usable_on(const backend::command_queue& queue) const {
    if (memory_) memory_->require_usable_on(*queue.state().memory);
}

void copy_bytes(const backend::command_queue& queue, const buffer& from, std::size_t from_offset,
                const buffer& to, std::size_t to_offset, std::size_t bytes) {
    if (bytes == 0) return;
    on_driver(queue, [&] {
        issue(queue, step_kind::other_work,
              [source = &checked_range(queue, from, from_offset, bytes, memory_use::read),
               target = &checked_range(queue, to, to_offset, bytes), first = from.offset() + from_offset,
               place = to.offset() + to_offset,
               bytes](driver::stream& stream) { stream.copy(*source, first, *target, place, bytes); });
    });
}

void fill_zero(const backend::command_queue& queue, const buffer& to) {
    if (to.bytes() == 0) return;
    on_driver(queue, [&] {
        issue(queue, step_kind::other_work,
              [target = &checked_range(queue, to, 0, to.bytes()), place = to.offset(),
               bytes = to.bytes()](driver::stream& stream) { stream.fill_zero(*target, place, bytes); });
    });
}

void require_same_contexts(const char* operation, const std::vector<backend::command_queue>& a,
                           const std::vector<backend::command_queue>& b) {
    if (a.size() != b.size())
        throw error(
            formatted("{}: one operand is on {} devices and another on {}; all must be on the same ones",
                      operation, a.size(), b.size()));
    if (a != b &&
        !std::ranges::equal(a, b, {}, &backend::command_queue::context, &backend::command_queue::context))
        throw error(formatted(
            "{}: the operands belong to different contexts; copy through the host to move data between them",
            operation));
}

bool overlap(const buffer& a, const buffer& b) {
    return are_comparable(a, b) && start_of(a) < start_of(b) + b.bytes() &&
           start_of(b) < start_of(a) + a.bytes();
}

bool begin_together(const buffer& a, const buffer& b) {
    return are_comparable(a, b) && start_of(a) == start_of(b);
}

} // namespace vex::detail
