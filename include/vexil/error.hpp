// The one family of exceptions that Vexil throws.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <stdexcept>
#include <string>

namespace vex {

/// A call that cannot be carried out. The message names the operation, the values and the fix.
class error : public std::runtime_error {
public:
    explicit error(const std::string& message, int code = 0) : std::runtime_error(message), code_(code) {}

    /// The driver's own status code, or 0 if there is none.
    int err() const noexcept { return code_; }

private:
    int code_;
};

std::ostream& operator<<(std::ostream& out, const error& failure);

/// Throws `error(message)` unless `condition` holds.
template <class Condition>
void precondition(const Condition& condition, const std::string& message) {
    if (!condition) throw error(message);
}

namespace backend {

/// A failure of the OpenCL or CUDA driver.
class error : public vex::error {
public:
    using vex::error::error;
};

/// Device code that did not compile. The message holds the offending line and the compiler's log.
class build_error : public error {
public:
    using error::error;
};

/// An allocation that the device cannot hold. The context remains usable.
class out_of_memory : public error {
public:
    using error::error;
};

} // namespace backend
} // namespace vex
