#pragma once

namespace vex::detail {

/// Whether a search ends before the keys that are equivalent to the needle, or after them.
enum class bound_kind { lower, upper };

} // namespace vex::detail
