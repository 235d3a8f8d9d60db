#include "generate/conversion.hpp"

#include "core/concat.hpp"

namespace vex::detail {

std::string spell_conversion(user_names& names, const typed_text& value, const type_info& wanted,
                             conversion kind) {
    if (kind == conversion::implicit || !wanted.fields.empty()) return value.text;
    return concat("((", names.type(wanted), ")", value.text, ")");
}

} // namespace vex::detail
