#include <vexil/backend/kernel_cache.hpp>

#include "runtime/queues/state.hpp"

#include <vector>

namespace vex::detail {

cache_place index_by_context::get(const backend::command_queue& queue) {
    return queue.context().state().users_objects;
}

cache_place index_by_queue::get(const backend::command_queue& queue) {
    return queue.state().users_objects;
}

struct cache_entries::registry {
    std::mutex mutex;
    std::vector<cache_place> places;
};

cache_entries::cache_entries() : places_(std::make_unique<registry>()) {}

cache_entries::~cache_entries() {
    clear();
}

void* cache_entries::find(const cache_place& place) const {
    const auto holder = place.lock();
    return holder ? holder->find(this) : nullptr;
}

void* cache_entries::insert(const cache_place& place, std::shared_ptr<void> entry) {
    const auto holder = place.lock();
    if (!holder) throw error("kernel_cache: the key's context no longer exists");

    const std::scoped_lock lock(places_->mutex);
    std::erase_if(places_->places,
                  [&](const cache_place& known) { return known.expired() || known.lock() == holder; });
    places_->places.push_back(place);
    return holder->insert(this, std::move(entry));
}

void cache_entries::erase(const cache_place& place) {
    if (const auto holder = place.lock()) holder->erase(this);
}

void cache_entries::clear() {
    const std::scoped_lock lock(places_->mutex);
    for (const cache_place& place : places_->places)
        erase(place);
    places_->places.clear();
}

} // namespace vex::detail
