#include "generate/dialects.hpp"

namespace vex::detail {
namespace {

constexpr auto opencl_on_demand = std::to_array<std::string_view>(
    {"dialect/opencl_atomics.cl", "dialect/atomic_loops.cl", "dialect/narrow_reals.cl"});

constexpr auto cuda_on_demand = std::to_array<std::string_view>(
    {"dialect/cpp_builtins.cl", "dialect/cuda_atomics.cl", "dialect/atomic_loops.cl",
     "dialect/narrow_reals.cl", "dialect/cpp_vectors.cl"});

constexpr auto cpu_on_demand = std::to_array<std::string_view>(
    {"dialect/cpu_maths.cl", "dialect/cpu_builtins.cl", "dialect/cpp_builtins.cl",
     "dialect/cpu_quick_forms.cl", "dialect/atomic_loops.cl", "dialect/narrow_reals.cl",
     "dialect/cpp_vectors.cl"});

constexpr std::array<std::string_view, 6> opencl_coordinates{"get_global_id({0})", "get_global_size({0})",
                                                             "get_local_id({0})",  "get_local_size({0})",
                                                             "get_group_id({0})",  "get_num_groups({0})"};

constexpr auto dialect_rows = std::to_array<dialect_row>({
    {.name = "OpenCL",
     .prelude = "dialect/opencl_prelude.cl",
     .on_demand = opencl_on_demand,
     .maths = "",
     .vocabulary = "dialect/opencl.cl",
     .vectors = vector_types::opencl,
     .reads_bare_text = true,
     .fills_padding = true,
     .kernel = "__kernel void ",
     .function = "",
     .inlined_function = "__attribute__((always_inline)) ",
     .shared = "__local ",
     .dynamic_shared = "",
     .shared_barrier = "barrier(CLK_LOCAL_MEM_FENCE);",
     .global_barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
     .coordinates = opencl_coordinates},
    {.name = "CUDA",
     .prelude = "dialect/cuda_prelude.cl",
     .on_demand = cuda_on_demand,
     .maths = "",
     .vocabulary = "dialect/cuda.cl",
     .vectors = vector_types::cuda,
     .reads_bare_text = true,
     .kernel = "extern \"C\" __global__ void ",
     .function = "__device__ ",
     .inlined_function = "__device__ __forceinline__ ",
     .shared = "__shared__ ",
     .dynamic_shared = "extern __shared__ ",
     .shared_barrier = "__syncthreads();",
     .global_barrier = "__syncthreads();",
     .coordinates = {"(threadIdx.{1} + (size_t)blockIdx.{1} * blockDim.{1})",
                     "((size_t)gridDim.{1} * blockDim.{1})", "threadIdx.{1}", "blockDim.{1}", "blockIdx.{1}",
                     "gridDim.{1}"}},
    {.name = "the CPU backend",
     .prelude = "dialect/cpu_prelude.cl",
     .on_demand = cpu_on_demand,
     .maths = "dialect/cpu_maths.cl",
     .vocabulary = "dialect/cpu.cl",
     .vectors = vector_types::none,
     .reads_bare_text = false,
     .kernel = "__kernel void ",
     .function = "inline ",
     .inlined_function = "VEX_INLINE ",
     .shared = "__local ",
     .dynamic_shared = "",
     .shared_barrier = "barrier(CLK_LOCAL_MEM_FENCE);",
     .global_barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
     .coordinates = opencl_coordinates},
});

} // namespace

std::span<const dialect_row> dialects() {
    return dialect_rows;
}

const dialect_row& row_of(dialect language) {
    return dialect_rows.at(static_cast<std::size_t>(language));
}

} // namespace vex::detail
