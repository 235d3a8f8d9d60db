#include "engines/scan.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/operands.hpp"

#include <vexil/detail/primitives.hpp>

namespace vex::detail {

void scan(scan_kind kind, term input, const term& output, const function_ref& op, const void* init) {
    const char* operation = kind == scan_kind::inclusive ? "inclusive_scan" : "exclusive_scan";
    layout_finder operands(operation);
    const layout shape = operands.target("output", output).input("input", input).find();
    operands.size_targets(shape);

    alias_guard aliases;
    aliases.add_output(output, reach::own_index);
    aliases.protect(input, reach::own_index);
    scan(fold_of_values(plain_operator(output.type(), op), input), scan_sink(kind, output), init, shape);
}

} // namespace vex::detail
