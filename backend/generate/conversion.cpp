#include "generate/conversion.hpp"

#include "core/concat.hpp"

#include <vexil/detail/complex_info.hpp>

namespace vex::detail {

std::string spell_conversion(user_names& names, const typed_text& value, const type_info& wanted,
                             conversion kind) {
    const bool is_ours = wanted.component && value.type.kind != type_kind::opaque;
    if (!is_ours) {
        if (kind == conversion::implicit || !wanted.fields.empty()) return value.text;
        return concat("((", names.type(wanted), ")", value.text, ")");
    }
    if (value.type.id == wanted.id) return value.text;
    if (wanted.is_complex())
        return concat(names.function(make_complex_conversion(value.type, wanted)), "(", value.text, ")");
    if (value.type.kind == type_kind::lanes) return concat("convert_", wanted.name, "(", value.text, ")");
    return concat("((", wanted.name, ")((", wanted.component->name, ")", value.text, "))");
}

} // namespace vex::detail
