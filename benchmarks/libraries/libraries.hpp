// The libraries that can be measured. Each has files of its own, built with the compiler and flags it needs.
#pragma once

#include "harness/contender.hpp"

#include <string>

namespace vex::backend {
class command_queue;
} // namespace vex::backend

namespace bench {

library vexil_library(const std::string& name, const vex::backend::command_queue& home);

// On the host's cores.
library boost_compute_library(const std::string& device_name);
library boost_graph_library();
library eigen_library();
library igraph_library();
library ips4o_library();
library lean_loop_library();
library networkit_library();
library openmp_library();
library parallel_std_library();
library parallel_stable_sort_library();
library serial_library();
library vector_loop_library();
library vqsort_library();

// On the first CUDA device.
library cub_library();
library cusparse_library();
library repeatable_cusparse_library();
library sliced_cusparse_library();
library thrust_library();
library plain_cuda_library();

} // namespace bench
