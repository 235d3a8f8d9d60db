// A bounded, thread-safe cache of things that are slow to build.
#pragma once

#include <vexil/compiled/base/digest.hpp>
#include <vexil/compiled/base/lifetimes.hpp>

#include <algorithm>
#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace vex::detail {

template <class T>
class build_cache {
public:
    using value = std::shared_ptr<const T>;
    static constexpr std::size_t capacity = 1024;

    /// The lock covers only the lookup. The first thread to miss builds, and the others wait for it; a
    /// failure reaches them all and is not kept.
    template <class Build>
    value get(const digest& key, Build build) {
        std::unique_lock lock(mutex_);
        if (const auto found = entries_.find(key); found != entries_.end()) {
            found->second.last_use = ++clock_;
            if (found->second.built) return found->second.built;
            const std::shared_future<value> awaited = found->second.awaited;
            lock.unlock();
            return awaited.get();
        }

        std::promise<value> promise;
        if (entries_.size() >= capacity) drop_least_recent();
        entries_.emplace(key, entry{nullptr, promise.get_future().share(), ++clock_});
        lock.unlock();
        try {
            value built = build();
            lock.lock();
            if (const auto kept = entries_.find(key); kept != entries_.end()) kept->second.built = built;
            promise.set_value(built);
            return built;
        } catch (...) {
            if (!lock) lock.lock();
            entries_.erase(key);
            promise.set_exception(std::current_exception());
            throw;
        }
    }

    /// Whether it has been built, or is being built.
    bool contains(const digest& key) {
        const std::scoped_lock lock(mutex_);
        return entries_.contains(key);
    }

    void clear() {
        const std::scoped_lock lock(mutex_);
        entries_.clear();
    }

private:
    struct entry {
        value built; ///< null until it is
        std::shared_future<value> awaited;
        std::uint64_t last_use = 0;
    };

    struct key_hash {
        std::size_t operator()(const digest& key) const { return key.low; }
    };

    void drop_least_recent() {
        entries_.erase(
            std::ranges::min_element(entries_, {}, [](const auto& item) { return item.second.last_use; }));
    }

    std::mutex mutex_;
    std::unordered_map<digest, entry, key_hash> entries_;
    std::uint64_t clock_ = 0;
};

/// What `describe()` returned for these keys, which must determine it: a description of a type, a function or
/// an expression costs more to make than a small kernel costs to launch. Each caller has a cache of its own.
template <class Describe, class... Keys>
auto memoised(Describe describe, const Keys&... keys) {
    static immortal<build_cache<typename std::invoke_result_t<Describe>::element_type>> known;
    hasher id;
    (id.add(keys), ...);
    return known->get(id.finish(), describe);
}

} // namespace vex::detail
