#pragma once

#include "core/remembered.hpp"

#include <vexil/detail/type_info.hpp>

#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

namespace vex::detail {

/// A struct of the library's own, laid out as a C compiler would. Its name fixes those of its members.
inline type_ref make_plain_record(std::string_view name, std::initializer_list<const char*> names,
                                  std::initializer_list<type_ref> members) {
    const auto describe = [&] {
        const type_ref tuple = make_tuple_type(members);
        std::vector<field_info> fields = tuple->fields;
        for (std::size_t n = 0; n < fields.size(); ++n)
            fields[n].name = names.begin()[n];
        return make_record_type(name, tuple->size, tuple->alignment, std::move(fields));
    };
    hasher types;
    for (const type_ref& member : members)
        types.add(member->id);
    return remembered(describe, name, types.finish());
}

} // namespace vex::detail
