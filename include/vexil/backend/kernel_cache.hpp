// A place to keep kernels of your own, one per context.
#pragma once

#include <vexil/backend/command_queue.hpp>
#include <vexil/backend/kernel.hpp>

#include <memory>
#include <utility>

namespace vex {

namespace detail {

class owned_objects;

/// Where a cache's entry for one context or queue is kept. It does not keep that owner alive.
using cache_place = std::weak_ptr<owned_objects>;

struct index_by_context {
    static cache_place get(const backend::command_queue& queue);
};

struct index_by_queue {
    static cache_place get(const backend::command_queue& queue);
};

/// The untyped part of object_cache. Entries are stored in their context or queue and die with it, so a
/// static cache holds no driver handle.
class cache_entries {
public:
    cache_entries();
    cache_entries(const cache_entries&) = delete;
    cache_entries& operator=(const cache_entries&) = delete;
    ~cache_entries();

    void* find(const cache_place& place) const;
    void* insert(const cache_place& place, std::shared_ptr<void> entry);
    void erase(const cache_place& place);
    void clear();

private:
    struct registry;
    std::unique_ptr<registry> places_;
};

/// Thread-safe. An iterator stays valid until its entry is erased or its owner dies.
/// @exposed
template <class Index, class Object>
class object_cache {
public:
    using value_type = std::pair<const cache_place, Object>;
    using iterator = value_type*;

    iterator end() const { return nullptr; }
    /// The entry of a queue, or of its `cache_key`; `end()` if there is none.
    iterator find(const cache_place& key) const { return static_cast<iterator>(entries_.find(key)); }
    iterator find(const backend::command_queue& queue) const { return find(Index::get(queue)); }

    /// Keeps the entry that is already there, if any; the flag says whether this one went in.
    std::pair<iterator, bool> insert(value_type entry) {
        const auto offered = std::make_shared<value_type>(std::move(entry));
        void* kept = entries_.insert(offered->first, offered);
        return {static_cast<iterator>(kept), kept == offered.get()};
    }

    iterator insert(const backend::command_queue& queue, Object object) {
        return insert(value_type(Index::get(queue), std::move(object))).first;
    }

    /// Drops the entry of a queue.
    void erase(const backend::command_queue& queue) { entries_.erase(Index::get(queue)); }
    /// Drops all the entries.
    void clear() { entries_.clear(); }

private:
    cache_entries entries_;
};

using kernel_cache = object_cache<index_by_context, backend::kernel>;

} // namespace detail

/// Keeps one kernel for each context.
using detail::kernel_cache;

namespace backend {

using detail::kernel_cache;

/// The key under which a kernel_cache keeps the queue's kernel.
inline detail::cache_place cache_key(const command_queue& queue) {
    return detail::index_by_context::get(queue);
}

} // namespace backend
} // namespace vex
