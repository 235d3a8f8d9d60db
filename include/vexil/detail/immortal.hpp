#pragma once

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

} // namespace vex::detail
