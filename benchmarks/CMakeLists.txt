set(VEXIL_PEER_FLAGS "-O3;-march=native" CACHE STRING "Compiler flags of the CPU peers")
set(VEXIL_PEER_CUDA_ARCHITECTURES 90 CACHE STRING "Architectures that nvcc builds the GPU peers for")
set(VEXIL_CCCL_DIR "" CACHE PATH "The folder that holds cub/, thrust/ and cuda/, in place of the CUDA toolkit's")
option(VEXIL_OPTIMISE_BENCHMARKS "Turn off to build them sooner, and check their results but not their times" ON)

if(NOT VEXIL_OPTIMISE_BENCHMARKS)
    set(CMAKE_CXX_FLAGS_RELEASE -DNDEBUG)
    set(VEXIL_PEER_FLAGS "")
endif()

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_library(benchmark_harness STATIC
    harness/floor.cpp
    harness/parallel.cpp
    harness/program.cpp
    harness/race.cpp
    harness/report.cpp
    harness/results_file.cpp
    harness/suite.cpp
    libraries/vexil/blocks.cpp
    libraries/vexil/entries.cpp
    libraries/vexil/graphs.cpp
    libraries/vexil/host.cpp
    libraries/vexil/loops.cpp
    libraries/vexil/numerics.cpp
    libraries/vexil/sorts.cpp
    libraries/vexil/streams.cpp
    workloads/analyses.cpp
    workloads/blocks.cpp
    workloads/distributions.cpp
    workloads/exact_sums.cpp
    workloads/graphs.cpp
    workloads/loops.cpp
    workloads/matrices.cpp
    workloads/numerics.cpp
    workloads/sorts.cpp
    workloads/streams.cpp)
target_include_directories(benchmark_harness PUBLIC .)
set_target_properties(benchmark_harness PROPERTIES UNITY_BUILD ${vexil_unity})
# Nothing in these is timed, and their libraries take long to optimise.
set_source_files_properties(harness/program.cpp harness/report.cpp harness/results_file.cpp
    PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(benchmark_harness PRIVATE vexil_core vexil_internal CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)

add_executable(first_call_benchmark first_call_benchmark.cpp)
add_executable(index_benchmark index_benchmark.cpp)
add_executable(lambda_benchmark lambda_benchmark.cpp)
add_executable(sparse_benchmark sparse_benchmark.cpp)
add_executable(start_benchmark start_benchmark.cpp)
add_executable(sweep sweep.cpp)
target_link_libraries(sweep PRIVATE benchmark_harness vexil_internal)
foreach(program first_call_benchmark index_benchmark lambda_benchmark sparse_benchmark start_benchmark sweep)
    target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/examples) # for best_device.hpp
    target_link_libraries(${program} PRIVATE vexil_backends)
endforeach()

if(TARGET Vexil::CPU)
    find_package(OpenMP REQUIRED COMPONENTS CXX)
    add_executable(array_benchmark arrays/array_benchmark.cpp arrays/loops.cpp)
    target_include_directories(array_benchmark PRIVATE .)
    target_link_libraries(array_benchmark PRIVATE Vexil::CPU $<TARGET_NAME_IF_EXISTS:Vexil::CUDA> OpenMP::OpenMP_CXX)
    set_source_files_properties(arrays/loops.cpp PROPERTIES COMPILE_OPTIONS
        "${VEXIL_PEER_FLAGS};-ffast-math;$<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mprefer-vector-width=512>")
endif()

# Each of these links the library that it is timed beside.
find_library(VEXIL_OPENBLAS_LIBRARY openblas)
if(TARGET Vexil::CPU AND VEXIL_OPENBLAS_LIBRARY)
    add_executable(cpu_matmul_benchmark matmul/cpu.cpp)
    target_include_directories(cpu_matmul_benchmark PRIVATE .)
    target_include_directories(cpu_matmul_benchmark SYSTEM PRIVATE ${VEXIL_OPENBLAS_INCLUDE_DIR})
    target_link_libraries(cpu_matmul_benchmark PRIVATE Vexil::CPU ${VEXIL_OPENBLAS_LIBRARY})
endif()
if(TARGET Vexil::CUDA AND TARGET Vexil::OpenCL AND TARGET CUDA::cublas)
    add_executable(gpu_matmul_benchmark matmul/gpu.cpp)
    target_include_directories(gpu_matmul_benchmark PRIVATE .)
    target_link_libraries(gpu_matmul_benchmark PRIVATE Vexil::CUDA Vexil::OpenCL CUDA::cublas)
endif()

add_executable(read_benchmark read_benchmark.cpp)
target_link_libraries(read_benchmark PRIVATE vexil_core)

add_executable(word_tool words/word_tool.cpp)
add_executable(job_benchmark words/job_benchmark.cpp)
target_link_libraries(job_benchmark PRIVATE vexil_backends)
foreach(program word_tool job_benchmark)
    target_compile_definitions(${program} PRIVATE XXH_INLINE_ALL)
    target_include_directories(${program} SYSTEM PRIVATE ${VEXIL_XXHASH_INCLUDE_DIR})
    target_link_libraries(${program} PRIVATE Threads::Threads)
endforeach()

if(TARGET Vexil::MPI AND TARGET Vexil::OpenCL)
    add_executable(mpi_benchmark mpi/mpi_benchmark.cpp)
    target_link_libraries(mpi_benchmark PRIVATE Vexil::MPI Vexil::OpenCL)
endif()

if(TARGET Vexil::CPU)
    include(${PROJECT_SOURCE_DIR}/cmake/Fftw.cmake)
    find_package(OpenMP REQUIRED COMPONENTS CXX)
    add_executable(fft_benchmark fft/fft_benchmark.cpp fft/fftw.cpp)
    target_include_directories(fft_benchmark PRIVATE . ${PROJECT_SOURCE_DIR}/examples)
    target_link_libraries(fft_benchmark PRIVATE Vexil::CPU vexil_fftw OpenMP::OpenMP_CXX)
    if(TARGET Vexil::CUDA AND TARGET CUDA::cufft)
        target_sources(fft_benchmark PRIVATE fft/cufft.cpp)
        target_link_libraries(fft_benchmark PRIVATE Vexil::CUDA CUDA::cufft)
    endif()
endif()

if(TARGET Vexil::CPU AND TARGET Vexil::OpenCL)
    find_package(Eigen3 REQUIRED NO_MODULE)
    find_package(hwy REQUIRED)
    find_library(VEXIL_IGRAPH_LIBRARY igraph REQUIRED) # its CMake package asks for libraries that it can do without
    find_path(VEXIL_NETWORKIT_INCLUDE_DIR networkit/Globals.hpp HINTS ${PROJECT_BINARY_DIR}/networkit/include REQUIRED)
    find_library(VEXIL_NETWORKIT_LIBRARY networkit HINTS ${PROJECT_BINARY_DIR}/networkit REQUIRED)
    find_package(OpenMP REQUIRED COMPONENTS CXX)
    find_package(TBB REQUIRED)

    add_library(cpu_peers OBJECT
        libraries/boost_compute.cpp
        libraries/boost_graph.cpp
        libraries/eigen.cpp
        libraries/igraph.cpp
        libraries/ips4o.cpp
        libraries/lean_loops.cpp
        libraries/networkit.cpp
        libraries/parallel_std.cpp
        libraries/serial.cpp
        libraries/vector_loops.cpp
        libraries/vqsort.cpp)
    set_source_files_properties(libraries/vector_loops.cpp PROPERTIES COMPILE_OPTIONS
        "-ffast-math;$<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mprefer-vector-width=512>")
    target_compile_options(cpu_peers PRIVATE ${VEXIL_PEER_FLAGS})
    target_compile_definitions(cpu_peers PRIVATE CL_TARGET_OPENCL_VERSION=120)
    target_include_directories(cpu_peers SYSTEM PRIVATE ${VEXIL_NETWORKIT_INCLUDE_DIR})
    # OpenMP gives Eigen its threads, and lets the unsequenced policies vectorise.
    target_link_libraries(cpu_peers PRIVATE
        benchmark_harness Eigen3::Eigen hwy::hwy_contrib ${VEXIL_IGRAPH_LIBRARY} ${VEXIL_NETWORKIT_LIBRARY}
        OpenCL::OpenCL OpenMP::OpenMP_CXX TBB::tbb atomic)

    add_executable(loop_benchmark loops/loop_benchmark.cpp loops/eigen_solver.cpp)
    # g++ 12 warns of its own AVX-512 intrinsics where Eigen uses them.
    set_source_files_properties(loops/eigen_solver.cpp PROPERTIES COMPILE_OPTIONS
        "${VEXIL_PEER_FLAGS};$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
    target_include_directories(loop_benchmark PRIVATE ${PROJECT_SOURCE_DIR}/examples .)
    target_link_libraries(loop_benchmark PRIVATE vexil_backends Eigen3::Eigen OpenMP::OpenMP_CXX)

    add_executable(cpu_benchmark cpu_benchmark.cpp)
    target_link_libraries(cpu_benchmark PRIVATE cpu_peers benchmark_harness Vexil::CPU Vexil::OpenCL)
endif()

if(TARGET Vexil::CUDA AND CUDAToolkit_NVCC_EXECUTABLE)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "The CUDA compiler")
    set(CMAKE_CUDA_ARCHITECTURES ${VEXIL_PEER_CUDA_ARCHITECTURES})
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    enable_language(CUDA)
    if(NOT VEXIL_OPTIMISE_BENCHMARKS AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
        set(CMAKE_CUDA_FLAGS_RELEASE "-DNDEBUG --Ofast-compile=max")
    endif()

    add_executable(gpu_benchmark
        gpu_benchmark.cpp
        libraries/cub/blocks.cu
        libraries/cub/entries.cu
        libraries/cub/sorts.cu
        libraries/cub/streams.cu
        libraries/cusparse.cpp
        libraries/plain_cuda.cu
        libraries/thrust.cu)
    target_include_directories(gpu_benchmark PRIVATE ${VEXIL_CCCL_DIR})
    target_compile_definitions(gpu_benchmark PRIVATE CCCL_DISABLE_NVTX) # a profiler's marks cost CUB time in each call

    # The one example that needs nvcc is built here too.
    add_executable(thrust_interop ${PROJECT_SOURCE_DIR}/examples/thrust_interop.cu)
    target_link_libraries(thrust_interop PRIVATE Vexil::CUDA)
    add_dependencies(gpu_benchmark thrust_interop)

    # CMake knows nvcc's flag for C++20 only from 3.25.2.
    foreach(program gpu_benchmark thrust_interop)
        target_compile_options(${program} PRIVATE
            "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;-Xcompiler=-Wall,-Wextra>"
            "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${VEXIL_WARNINGS_AS_ERRORS}>>:-Werror=all-warnings>")
    endforeach()
    target_link_libraries(gpu_benchmark PRIVATE benchmark_harness CUDA::cusparse Vexil::CUDA)
    if(TARGET Vexil::OpenCL)
        target_link_libraries(gpu_benchmark PRIVATE Vexil::OpenCL)
    endif()
endif()
