#pragma once

namespace vex::detail {

enum class scan_kind { inclusive, exclusive };

} // namespace vex::detail
