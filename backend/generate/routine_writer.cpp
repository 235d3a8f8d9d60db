// The part of expression_writer that binds a routine's kernel file to the node's children.
#include "generate/expression_writer.hpp"

#include "base/text.hpp"
#include "generate/device_text.hpp"

namespace vex::detail {

std::string expression_writer::define_routine(const placed_node& value, const std::string& name) {
    const routine& code = *value->code;
    const type_ref& result = value->type;
    std::string defines;
    std::string undefines;
    const auto define = [&](const std::string& macro, const std::string& text) {
        defines += formatted("#define {} {}\n", macro, text);
        undefines += formatted("#undef {}\n", macro.substr(0, macro.find('(')));
    };

    define("NAMED(part)", name + "_##part");
    define("RESULT_T", program_.type(*result));
    if (value->function) define("FUNCTION", program_.function(value->function));
    for (std::size_t n = 0; n < code.children.size(); ++n) {
        const placed_node child = value.child(n);
        define(code.children[n], code.children[n].ends_with("(i)")
                                     ? function_for(child, *child->type) + "(io, i)"
                                     : write(child, {}));
    }
    define("SOURCE_ADDRESS", formatted("io->arg{}", value.slots[0]));
    define("READ_SOURCE_PACK(i)", formatted("read_{}(SOURCE_ADDRESS + i)", program_.pack_type(*result)));
    define("SOURCE_PACK_T", formatted("loaded_{}", program_.pack_type(*result)));
    return defines + includer(file_variant::portable).include(code.file) + line_marker(1, "hooks") +
           undefines;
}

std::string expression_writer::write_routine(const placed_node& value, const setting& where) {
    const std::string name = program_.helper(
        "routine " + value.key(), [&](const std::string& own) { return define_routine(value, own); });
    if (where.is_in_step) program_.use_of(value.slots[0]).is_swept = true;
    if (!where.is_in_step || source_ == item_source::memory)
        return formatted("{}_item(io, {})", name, where.index);

    if (named_.emplace(name, name).second) {
        pack_locals_.push_back(formatted("{} {}_items[PACK];", program_.type(*value->type), name));
        pack_locals_.push_back(formatted("{0}_pack(io, i, {0}_items);", name));
    }
    return name + "_items[k]";
}

} // namespace vex::detail
