#pragma once

#include <memory>
#include <utility>

namespace vex::detail {

/// A static that is never destroyed, so that the destructors of a user's statics can still call the library.
template <class T>
class immortal {
public:
    immortal() : value_() {}
    explicit immortal(T value) : value_(std::move(value)) {}
    immortal(const immortal&) = delete;
    immortal& operator=(const immortal&) = delete;
    ~immortal() {} // NOLINT(modernize-use-equals-default): a defaulted destructor would be deleted

    T& operator*() { return value_; }
    const T& operator*() const { return value_; }
    T* operator->() { return &value_; }

private:
    union {
        T value_;
    };
};

/// What it points to never dies either, so the copies that each launch makes need not count its users.
template <class T>
class immortal<std::shared_ptr<const T>> {
public:
    explicit immortal(const std::shared_ptr<const T>& value)
        : pointers_({.uncounted = {std::shared_ptr<void>(), value.get()}, .owner = value}) {}

    const std::shared_ptr<const T>& operator*() const { return (*pointers_).uncounted; }

private:
    struct pointers {
        std::shared_ptr<const T> uncounted;
        std::shared_ptr<const T> owner;
    };

    immortal<pointers> pointers_;
};

} // namespace vex::detail
