#pragma once

#include "base/build_cache.hpp"

#include <vexil/compiled/describe/type_info.hpp>

#include <initializer_list>
#include <string_view>
#include <vector>

namespace vex::detail {

/// For paths that run on every call: each record is described once. Its name fixes those of its members.
inline type_ref make_plain_record(std::string_view name, std::initializer_list<const char*> names,
                                  std::initializer_list<type_ref> members) {
    const auto describe = [&] {
        std::vector<record_member> named;
        for (const type_ref& member : members)
            named.push_back({names.begin()[named.size()], member});
        return make_plain_record(name, named);
    };
    hasher types;
    for (const type_ref& member : members)
        types.add(member->id);
    return memoised(describe, name, types.finish());
}

} // namespace vex::detail
