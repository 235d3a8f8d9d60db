// Finds the live objects of a type, by the native handle that each stands for. It keeps none of them alive.
#pragma once

#include <vexil/backend/native.hpp>
#include <vexil/compiled/base/lifetimes.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace vex::detail {

template <class T>
class registry {
public:
    static registry& get() {
        static immortal<registry> instance;
        return *instance;
    }

    std::shared_ptr<T> add(native_handle handle, std::shared_ptr<T> added) {
        const std::scoped_lock lock(mutex_);
        if (entries_.size() >= next_sweep_) {
            std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
            next_sweep_ = 2 * entries_.size();
        }
        entries_.emplace(handle, added);
        return added;
    }

    /// The oldest with that handle which `suits`, or null.
    template <class Predicate>
    std::shared_ptr<T> find(native_handle handle, Predicate suits) const {
        for (const std::shared_ptr<T>& each : alive_between(handle, handle))
            if (suits(*each)) return each;
        return nullptr;
    }

    std::vector<std::shared_ptr<T>> all() const { return alive_between(0, ~native_handle{0}); }

private:
    std::vector<std::shared_ptr<T>> alive_between(native_handle first, native_handle last) const {
        std::vector<std::shared_ptr<T>> found;
        const std::scoped_lock lock(mutex_);
        for (auto at = entries_.lower_bound(first); at != entries_.end() && at->first <= last; ++at)
            if (auto alive = at->second.lock()) found.push_back(std::move(alive));
        return found;
    }

    mutable std::mutex mutex_;
    std::multimap<native_handle, std::weak_ptr<T>> entries_;
    std::size_t next_sweep_ = 0;
};

} // namespace vex::detail
