// SQLite's values, and its errors.
#pragma once

#include <vexil/error.hpp>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace vex::sql {

/// SQL's NULL.
using null = std::monostate;

/// Bytes that are not text.
struct blob {
    std::string bytes; ///< any number of any bytes

    friend auto operator<=>(const blob&, const blob&) = default;
};

/// A value of any of SQLite's five kinds.
using value = std::variant<null, std::int64_t, double, std::string, blob>;
/// A value for each column, or for each parameter of a statement.
using row = std::vector<value>;

/// The text that SQLite makes of a value. That of NULL is empty.
std::string to_string(const value& item);

/// SQLite's own error: `what()` is its message, and `err()` its result code.
class error : public vex::error {
public:
    using vex::error::error;
};

/// Under `device_only`, a statement that SQLite would have had to run. The message says why.
class not_on_device : public vex::error {
public:
    using vex::error::error;
};

} // namespace vex::sql
