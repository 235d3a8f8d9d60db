#pragma once

#include <vexil/detail/type_info.hpp>

#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

namespace vex::detail {

/// A struct of the library's own, laid out as a C compiler would. There is a name for each member.
inline type_ref make_plain_record(std::string_view name, std::initializer_list<const char*> names,
                                  const std::vector<type_ref>& members) {
    const type_ref tuple = make_tuple_type(members);
    std::vector<field_info> fields = tuple->fields;
    for (std::size_t n = 0; n < fields.size(); ++n)
        fields[n].name = names.begin()[n];
    return make_record_type(name, tuple->size, tuple->alignment, std::move(fields));
}

} // namespace vex::detail
