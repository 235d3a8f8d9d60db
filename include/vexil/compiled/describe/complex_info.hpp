// Complex arithmetic, as device functions: OpenCL C cannot overload operators.
#pragma once

#include <vexil/compiled/describe/expr_node.hpp>

#include <string_view>
#include <vector>

namespace vex::detail {

/// Applies the operator or function `name`. The operands are real or complex, and of one precision.
expr make_complex_node(std::string_view name, const type_ref& result, std::vector<expr> operands);

function_ref make_complex_product(const type_ref& complex);

/// Makes a `complex` of a real number, or of a complex one of the other precision.
function_ref make_complex_conversion(const type_info& from, const type_info& complex);

} // namespace vex::detail
