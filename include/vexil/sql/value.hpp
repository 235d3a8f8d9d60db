// SQLite's values, and its errors.
#pragma once

#include <vexil/error.hpp>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace vex::sql {

using null = std::monostate;

struct blob {
    std::string bytes;

    friend auto operator<=>(const blob&, const blob&) = default;
};

using value = std::variant<null, std::int64_t, double, std::string, blob>;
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
