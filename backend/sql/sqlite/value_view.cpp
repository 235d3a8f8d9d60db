#include "sql/sqlite/value_view.hpp"

namespace vex::detail::sql {

value_view view_of(const value& item) {
    if (const auto* number = std::get_if<std::int64_t>(&item)) return integer_view(*number);
    if (const auto* number = std::get_if<double>(&item)) return real_view(*number);
    if (const auto* text = std::get_if<std::string>(&item))
        return {.type = storage_class::text, .bytes = *text};
    if (const auto* data = std::get_if<vex::sql::blob>(&item))
        return {.type = storage_class::blob, .bytes = data->bytes};
    return {};
}

value value_of(const value_view& item) {
    switch (item.type) {
    case storage_class::integer: return item.integer;
    case storage_class::real: return item.real;
    case storage_class::text: return std::string(item.bytes);
    case storage_class::blob: return vex::sql::blob{std::string(item.bytes)};
    default: return {};
    }
}

} // namespace vex::detail::sql
