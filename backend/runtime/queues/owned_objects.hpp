// Objects that other code keeps inside a context or a queue, so that they die with it.
#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace vex::detail {

/// Entries are keyed by the address of whoever owns them. They must not point back at their holder.
class owned_objects {
public:
    void* find(const void* owner) const {
        const std::scoped_lock lock(mutex_);
        const auto found = entries_.find(owner);
        return found == entries_.end() ? nullptr : found->second.get();
    }

    /// Returns the entry that is kept, which is the earlier one if there is one.
    void* insert(const void* owner, std::shared_ptr<void> entry) {
        const std::scoped_lock lock(mutex_);
        return entries_.try_emplace(owner, std::move(entry)).first->second.get();
    }

    void erase(const void* owner) {
        const std::scoped_lock lock(mutex_);
        entries_.erase(owner);
    }

    void clear() {
        const std::scoped_lock lock(mutex_);
        entries_.clear();
    }

    /// The one T of this holder, made on first use.
    template <class T>
    T& get() {
        static char owner = 0;
        void* found = find(&owner);
        return *static_cast<T*>(found != nullptr ? found : insert(&owner, std::make_shared<T>()));
    }

private:
    mutable std::mutex mutex_;
    std::map<const void*, std::shared_ptr<void>> entries_;
};

} // namespace vex::detail
