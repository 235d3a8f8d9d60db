// What the public handles point to. Ownership runs one way: queue, context, device.
#pragma once

#include "base/build_cache.hpp"
#include "base/rank_group.hpp"
#include "drivers/driver.hpp"
#include "runtime/exchange/relay.hpp"
#include "runtime/memory/pool.hpp"
#include "runtime/memory/staging.hpp"
#include "runtime/programs/build_settings.hpp"
#include "runtime/queues/index_watch.hpp"
#include "runtime/queues/owned_objects.hpp"

#include <vexil/backend/command_queue.hpp>
#include <vexil/error.hpp>

#include <atomic>
#include <optional>

namespace vex::detail {

struct device_state {
    device_state(const backend::driver& from, std::unique_ptr<driver::device> found)
        : source(from), native(std::move(found)), traits(native->traits()),
          settings(build_settings::of(traits)) {}

    const backend::driver& source;
    std::unique_ptr<driver::device> native;
    const device_traits& traits;
    build_settings& settings;
};

struct compiled_program {
    std::shared_ptr<driver::context> context;
    std::unique_ptr<driver::program> native;
    dialect language;
};

struct compiled_kernel {
    std::shared_ptr<const compiled_program> program;
    std::unique_ptr<driver::function> native;
    std::string name;
    std::size_t max_threads = 0; ///< in a block; known for the library's own kernels
};

/// Where a device is among the processes of a program; see ranks.hpp.
struct device_place {
    std::shared_ptr<rank_group> ranks; ///< null for an ordinary context
    std::size_t owner = 0;
    bool is_like_first = true; ///< of the model and driver of rank 0's first device
};

struct context_state {
    context_state(backend::device on, std::shared_ptr<driver::context> made)
        : device(std::move(on)), native(std::move(made)) {}

    backend::device device;
    device_place place;
    std::shared_ptr<driver::context> native;
    build_cache<compiled_program> programs; ///< shared by the context's queues
    std::shared_ptr<owned_objects> users_objects = std::make_shared<owned_objects>();
};

struct queue_state : std::enable_shared_from_this<queue_state> {
    queue_state(backend::context in, backend::command_queue_properties flags,
                std::unique_ptr<driver::stream> made)
        : context(std::move(in)), properties(flags), stream(std::move(made)),
          memory(pool::make(context.state().native, stream, context.device().traits())) {}

    queue_state(const queue_state&) = delete;
    queue_state& operator=(const queue_state&) = delete;

    /// Queued work may use the pinned buffers below.
    ~queue_state() {
        try {
            stream->drain();
        } catch (const backend::error&) { // NOLINT(bugprone-empty-catch): the driver has failed or shut down
        }
    }

    /// After the host has waited for the queue's work: counts that, and throws what the work has reported.
    void end_wait() {
        ++waits;
        relays.raise();
        indices.raise(*stream);
    }

    backend::context context;
    backend::command_queue_properties properties;
    std::shared_ptr<driver::stream> stream;
    std::shared_ptr<pool> memory;
    staging transfers;
    relay_set relays;
    index_watch indices;
    build_cache<compiled_kernel> kernels;
    owned_objects engine_objects;
    std::atomic<void*> engine_choices =
        nullptr; ///< the one of those that every launch reads, once it is made
    std::shared_ptr<owned_objects> users_objects = std::make_shared<owned_objects>();

    std::optional<double> weight; ///< its share of a vector; set once

    std::atomic<std::size_t> cache_hits = 0;
    std::atomic<std::size_t> disk_hits = 0;
    std::atomic<std::size_t> compiles = 0;
    std::atomic<std::size_t> launches = 0;
    std::atomic<std::size_t> waits = 0;
    std::atomic<std::size_t> transferred_bytes = 0;
};

struct event_state {
    backend::context context;
    std::unique_ptr<driver::event> native;
    std::weak_ptr<queue_state> queue{}; ///< empty for an event of the driver's own
};

/// Makes the state of a context or a queue, and lists it so that its native handle leads back to it.
std::shared_ptr<context_state> make_state(const backend::device& on, std::shared_ptr<driver::context> native);
std::shared_ptr<queue_state> make_state(const backend::context& in, backend::command_queue_properties flags,
                                        std::unique_ptr<driver::stream> native);

/// The queue's share of a vector. It is found on the first call.
double weight_of(const backend::command_queue& queue);

/// Throws, naming the `object`, unless it belongs to the API that the caller wants.
void require_api(dialect wanted, dialect actual, const char* object);

} // namespace vex::detail
