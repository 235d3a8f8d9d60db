#pragma once

#include <mutex>
#include <optional>

namespace vex::detail {

/// A value that the first thread to ask for it makes. If making throws, the next call tries again.
template <class T>
class lazy {
public:
    template <class Make>
    const T& get(Make make) const {
        const std::scoped_lock lock(mutex_);
        if (!value_) value_.emplace(make());
        return *value_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::optional<T> value_;
};

} // namespace vex::detail
