// Device functions that are written in a file of backend/kernels, for terms and operators to call.
#pragma once

#include <vexil/compiled/describe/function_info.hpp>
#include <vexil/types.hpp>

#include <string_view>
#include <vector>

namespace vex::detail {

/// `aliases` are further names of types, through which one file serves several.
function_ref function_in_file(std::string_view path, std::string_view name,
                              const std::vector<type_ref>& structs,
                              const std::vector<function_info::dependency>& outside,
                              const std::vector<function_info::type_alias>& aliases = {});

/// The file holds only comments, whole functions in OpenCL C, and `#include`s of other such files. Signatures
/// use scalars, these structs, and pointers to them, which are `__global` or private. A function may call
/// those above it, and a program gets only the ones that it needs.
template <class... Structs>
struct function_file {
    std::string_view path; ///< below backend/kernels

    /// `outside` names any functions that the file calls but does not hold.
    function_ref operator()(std::string_view name,
                            const std::vector<function_info::dependency>& outside = {}) const {
        return function_in_file(path, name, {type_of<Structs>()...}, outside);
    }
};

} // namespace vex::detail
