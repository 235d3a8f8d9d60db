// All that the generator knows of each dialect. Another dialect is another row, and the files that it names.
#pragma once

#include <vexil/compiled/describe/device_traits.hpp>

#include <array>
#include <span>
#include <string_view>

namespace vex::detail {

enum class coordinate { global_id, global_size, local_id, local_size, group_id, num_groups };

enum class vector_types { opencl, cuda, none };

struct dialect_row {
    std::string_view name; ///< of the API, for messages

    // Kernel files.
    std::string_view prelude;                    ///< OpenCL C's commonest types and built-ins
    std::span<const std::string_view> on_demand; ///< the others; see prelude.cpp
    std::string_view maths;      ///< the one of those that the library's kernels may draw on, if any
    std::string_view vocabulary; ///< of the library's kernels

    vector_types vectors; ///< that the language has; cpp_vectors.hpp supplies what it lacks
    bool reads_bare_text; ///< a user's kernel compiles without the prelude

    /// Whether structs get members in place of their padding. NVIDIA's OpenCL compiler keeps a padded struct
    /// in memory, which is slow. Before driver 590, it can then lose members when the struct is copied.
    bool fills_padding = false;

    // What stands before a declaration.
    std::string_view kernel;
    std::string_view function;
    std::string_view inlined_function;
    std::string_view shared;
    std::string_view dynamic_shared; ///< empty if shared memory that is sized at launch is a parameter

    std::string_view shared_barrier;
    std::string_view global_barrier;

    /// For each `coordinate`. The axis is {0} as a number, and {1} as a letter.
    std::array<std::string_view, 6> coordinates;
};

/// In the order of `dialect`.
std::span<const dialect_row> dialects();

const dialect_row& row_of(dialect language);

} // namespace vex::detail
