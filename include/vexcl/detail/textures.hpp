// CUDA's texture objects, as arguments of user functions.
#pragma once

#include <vexil/cuda.hpp>

#include <string>

namespace vex {

/// A texture, as the parameter of a function. It stays the caller's, who must keep it until the work that
/// reads it is done.
struct cuda_tex_object {
    CUtexObject handle; ///< the driver's own
};

/// The argument for such a parameter.
inline cuda_tex_object wrap(CUtexObject texture) {
    return {texture};
}

template <>
struct type_name_impl<cuda_tex_object> {
    static std::string get() { return "cudaTextureObject_t"; }
};

} // namespace vex
