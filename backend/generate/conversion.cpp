#include "generate/conversion.hpp"

#include "core/concat.hpp"

namespace vex::detail {

std::string spell_conversion(user_names& names, const typed_text& value, const type_info& wanted,
                             conversion kind) {
    if (wanted.kind == type_kind::lanes && value.type.id != wanted.id) {
        if (value.type.kind == type_kind::lanes) return concat("convert_", wanted.name, "(", value.text, ")");
        if (value.type.kind != type_kind::opaque)
            return concat("((", wanted.name, ")((", wanted.component->name, ")", value.text, "))");
    }
    if (kind == conversion::implicit || !wanted.fields.empty()) return value.text;
    return concat("((", names.type(wanted), ")", value.text, ")");
}

} // namespace vex::detail
