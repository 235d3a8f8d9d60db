// `vexil sql`.
#pragma once

#include "devices.hpp"

#include <cstddef>
#include <optional>
#include <string>

namespace command {

struct sql_request {
    std::string path;
    std::optional<std::string> statements; ///< or else they come from standard input
    std::optional<std::size_t> memory;
    bool as_csv = false;
    bool has_header = false;
    bool explains = false;
    bool times = false;
    bool device_only = false;
};

void run_sql(const sql_request& request, const device_request& devices);

} // namespace command
