# A project that knows only the installed package. scripts/test-package builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(VexilConsumer LANGUAGES CXX)

enable_testing()
option(WITH_VEXCL_NAMES "The package has them" ON)
if(WITH_VEXCL_NAMES)
    add_subdirectory(vexcl)
endif()

find_package(Vexil 0.2 REQUIRED COMPONENTS CPU OpenCL SQL MPI OPTIONAL_COMPONENTS CUDA)

add_executable(on_cpu main.cpp)
target_link_libraries(on_cpu PRIVATE Vexil::CPU)
add_test(NAME computes_on_the_cpu COMMAND on_cpu)

add_executable(on_opencl main.cpp)
target_link_libraries(on_opencl PRIVATE Vexil::OpenCL)
add_test(NAME computes_on_opencl COMMAND on_opencl)

add_executable(with_sql sql.cpp)
target_link_libraries(with_sql PRIVATE Vexil::OpenCL Vexil::SQL)
add_test(NAME runs_sql COMMAND with_sql)

add_executable(with_mpi mpi.cpp)
target_link_libraries(with_mpi PRIVATE Vexil::OpenCL Vexil::MPI)
add_test(NAME runs_on_two_ranks COMMAND ${MPIEXEC_EXECUTABLE} --allow-run-as-root --oversubscribe -n 2 $<TARGET_FILE:with_mpi>)

if(Vexil_CUDA_FOUND)
    add_executable(on_cuda main.cpp)
    target_link_libraries(on_cuda PRIVATE Vexil::CUDA)
    add_test(NAME computes_on_cuda_or_says_why_not COMMAND on_cuda)
    set_tests_properties(computes_on_cuda_or_says_why_not PROPERTIES PASS_REGULAR_EXPRESSION "Right|No device")
endif()
