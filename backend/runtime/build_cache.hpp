// A bounded, thread-safe cache of things that are slow to build.
#pragma once

#include <vexil/detail/digest.hpp>

#include <algorithm>
#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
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
        std::optional<std::promise<value>> promise;
        const std::shared_future<value> result = find_or_promise(key, promise);
        if (promise) {
            try {
                promise->set_value(build());
            } catch (...) {
                erase(key);
                promise->set_exception(std::current_exception());
            }
        }
        return result.get();
    }

    void clear() {
        const std::scoped_lock lock(mutex_);
        entries_.clear();
    }

private:
    struct entry {
        std::shared_future<value> result;
        std::uint64_t last_use = 0;
    };

    struct key_hash {
        std::size_t operator()(const digest& key) const { return key.low; }
    };

    std::shared_future<value> find_or_promise(const digest& key,
                                              std::optional<std::promise<value>>& promise) {
        const std::scoped_lock lock(mutex_);
        auto found = entries_.find(key);
        if (found == entries_.end()) {
            if (entries_.size() >= capacity)
                entries_.erase(std::ranges::min_element(
                    entries_, {}, [](const auto& item) { return item.second.last_use; }));
            found = entries_.emplace(key, entry{promise.emplace().get_future().share()}).first;
        }
        found->second.last_use = ++clock_;
        return found->second.result;
    }

    void erase(const digest& key) {
        const std::scoped_lock lock(mutex_);
        entries_.erase(key);
    }

    std::mutex mutex_;
    std::unordered_map<digest, entry, key_hash> entries_;
    std::uint64_t clock_ = 0;
};

} // namespace vex::detail
