// Objects that outlive the program's own, and objects that have been moved from.
#pragma once

#include <vexil/error.hpp>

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

/// The smart pointer behind a public object. It is null only once that has been moved from, and then throws.
template <class Pointer>
struct checked : Pointer {
    using Pointer::Pointer;
    checked(Pointer given) : Pointer(std::move(given)) {}

    auto* operator->() const {
        if (!*this) throw error("this object has been moved from; assign to it before you use it again");
        return this->get();
    }
    auto& operator*() const { return *operator->(); }
};

} // namespace vex::detail
