#include "terms/checked_items.hpp"

#include <vexil/types.hpp>

namespace vex::detail {
namespace {

std::vector<function_info::parameter> members_for(const type_ref& item) {
    return {{make_pointer_type(item, address_space::global, constness::writable), "items"},
            {type_of<std::uint64_t>(), "size"},
            {type_of<std::uint64_t*>(), "report"}};
}

type_ref checked_type(const type_ref& item) {
    std::vector<record_member> members;
    for (const auto& [type, name] : members_for(item))
        members.push_back({name, type});
    return make_plain_record("vex_checked_items", members);
}

} // namespace

expr checked_items(const type_ref& item) {
    const type_ref type = checked_type(item);
    return make_node({.kind = node_kind::checked_items,
                      .type = type,
                      .function = make_function({.name = "checked_items",
                                                 .result = type,
                                                 .parameters = members_for(item),
                                                 .body = "vex_checked_items all = {items, size, report};\n"
                                                         "    return all;"}),
                      .children = {make_leaf(node_kind::pointer, item)}});
}

function_ref checked_reader(const type_ref& item) {
    return make_function({.name = "item_at",
                          .result = item,
                          .parameters = {{checked_type(item), "of"}, {type_of<std::uint64_t>(), "index"}},
                          .body = "if (index < of.size) return of.items[index];\n"
                                  "    of.report[0] = index;\n"
                                  "    of.report[1] = ~of.size;\n"
                                  "    return *(__global vex_item*)(of.report + 16);",
                          .types = {{"vex_item", item}}});
}

} // namespace vex::detail
