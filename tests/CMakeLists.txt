find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_program(OCLGRIND oclgrind)
include(${PROJECT_SOURCE_DIR}/cmake/Fftw.cmake)

# suites_in(VARIABLE FILE...) lists the suites that the files define, so that none can lack a test.
function(suites_in variable)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    set(found "")
    foreach(file IN LISTS ARGN)
        file(STRINGS ${file} lines REGEX "^BOOST_[A-Z]+_TEST_SUITE\\(")
        list(TRANSFORM lines REPLACE "^[A-Z_]+\\(([a-z_0-9]+).*" "\\1")
        list(APPEND found ${lines})
    endforeach()
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS algorithms/*.cpp arrays/*.cpp expressions/*.cpp graph/*.cpp loops/*.cpp
     mapreduce/*.cpp runtime/*.cpp vexcl/*.cpp)
file(GLOB small_sources CONFIGURE_DEPENDS small/*.cpp)
if(NOT TARGET Vexil::OpenCL)
    list(FILTER sources EXCLUDE REGEX "/(interop_)?opencl.cpp$")
endif()
if(NOT TARGET Vexil::CPU)
    list(FILTER sources EXCLUDE REGEX "/cpu_backend.cpp$")
endif()
if(NOT TARGET Vexil::CUDA)
    list(FILTER sources EXCLUDE REGEX "/(interop_cuda|nvrtc).cpp$")
endif()

# Every backend that was built. Tests choose between them at run time.
add_library(vexil_test_backends INTERFACE)
target_include_directories(vexil_test_backends INTERFACE .)
target_compile_options(vexil_test_backends INTERFACE $<$<NOT:$<CONFIG:Debug>>:-Og>) # as it compiles a third sooner
foreach(backend OpenCL CUDA CPU)
    if(TARGET Vexil::${backend})
        string(TOUPPER ${backend} flag)
        target_link_libraries(vexil_test_backends INTERFACE Vexil::${backend})
        target_compile_definitions(vexil_test_backends INTERFACE VEXIL_TEST_${flag})
    endif()
endforeach()

add_library(vexil_test_module MODULE support/module.cpp)
set_target_properties(vexil_test_module PROPERTIES PREFIX "")
target_link_libraries(vexil_test_module PRIVATE vexil_test_backends)
target_link_options(vexil_test_module PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/support/module.map")

add_executable(vexil_tests
    main.cpp ${sources} ${small_sources}
    support/builtin_samples.cpp support/devices.cpp support/faulty_driver.cpp support/mock_driver.cpp
    support/process.cpp support/random_program.cpp)
target_link_libraries(vexil_tests
    PRIVATE vexil_test_backends vexil_internal vexil_fftw Boost::headers Threads::Threads ZLIB::ZLIB ${CMAKE_DL_LIBS})
set_source_files_properties(runtime/disk_cache.cpp PROPERTIES COMPILE_DEFINITIONS VEXIL_VERSION="${PROJECT_VERSION}")
target_precompile_headers(vexil_tests PRIVATE <boost/test/unit_test.hpp> <algorithm> <functional> <random> <thread>)
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O0)
add_dependencies(vexil_tests vexil_test_module)
if(TARGET Vexil::CPU)
    set_source_files_properties(runtime/cpu_backend.cpp PROPERTIES
        COMPILE_FLAGS "${OpenMP_CXX_FLAGS}" SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# As in the library, files are compiled several at a time, so their helpers' names must differ. Those with a
# fixture of their own, or whose includes are under test, stay apart.
set_target_properties(vexil_tests PROPERTIES UNITY_BUILD ${vexil_unity} UNITY_BUILD_BATCH_SIZE 8)
set_source_files_properties(
    expressions/concepts.cpp runtime/interop_cuda.cpp runtime/interop_opencl.cpp runtime/kernel_cache.cpp runtime/nvrtc.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# add_vexil_test(NAME COMMAND...) keeps the test's kernel caches inside the build tree, stops PoCL from hiding a
# division by zero, and has idle threads leave their cores to other tests.
function(add_vexil_test name)
    set(cache "${PROJECT_BINARY_DIR}/caches")
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "VEXIL_CACHE_DIR=${cache}/vexil;POCL_CACHE_DIR=${cache}/pocl;POCL_SIGFPE_HANDLER=0;OMP_WAIT_POLICY=passive"
        SKIP_REGULAR_EXPRESSION "skipped: "
        TIMEOUT 900)
endfunction()

# Stands in for a test whose tool is missing, so that CTest lists it as skipped.
function(add_skipped_test name reason)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped")
endfunction()

# A suite runs on $VEXIL_TEST_BACKEND, or else on the first of the CPU backend, OpenCL and CUDA that was built.
function(add_suite suite)
    add_vexil_test(${suite} vexil_tests --run_test=${suite})
    set_property(TEST ${suite} APPEND PROPERTY ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
endfunction()

# add_opencl_suite(SUITE ENVIRONMENT_MODIFICATION...) runs it through OpenCL too.
function(add_opencl_suite suite)
    if(TARGET Vexil::OpenCL)
        add_vexil_test(opencl_${suite} vexil_tests --run_test=${suite})
        set_property(TEST opencl_${suite} PROPERTY ENVIRONMENT_MODIFICATION VEXIL_TEST_BACKEND=set:opencl ${ARGN})
    endif()
endfunction()

# By default PoCL optimises in full, and compiles a kernel again for each kind of grid, which takes several
# times as long. The small suites, which reach every kernel, run that way. They keep no binaries, since PoCL
# compiles each kernel once more to give one.
function(add_small_suite suite)
    add_suite(${suite})
    add_opencl_suite(${suite} POCL_EXTRA_BUILD_FLAGS=unset: POCL_WORK_GROUP_SPECIALIZATION=unset:
        VEXIL_CACHE_SIZE_MB=set:0)
endfunction()

suites_in(suites ${sources})
list(REMOVE_ITEM suites interop_opencl vexcl_opencl)
foreach(suite IN LISTS suites)
    add_suite(${suite})
endforeach()
suites_in(small_suites ${small_sources})
foreach(suite IN LISTS small_suites)
    add_small_suite(${suite})
endforeach()

# The CPU backend has no tiles, and a dialect and a driver of its own.
set(of_tiles compaction device_scalars graph histogram look_back matmul merge random_arrays reduce_by_group
    reduce_by_key reductor scan scan_by_key segments sort sparse)
set(of_dialects builtins complex function indices lambdas macros narrow_reals real_atomics random123 stencil
    struct_bytes types vexcl_generator vexcl_numerics)
set(of_drivers context disk_cache events exchanges interop_opencl lifetime memory source_generator vexcl_opencl)
foreach(suite IN LISTS of_tiles)
    add_opencl_suite(${suite} POCL_WORK_GROUP_SPECIALIZATION=set:0 VEXIL_TEST_PLANS=set:tiles)
endforeach()
foreach(suite IN LISTS of_dialects of_drivers)
    add_opencl_suite(${suite} POCL_WORK_GROUP_SPECIALIZATION=set:0)
endforeach()

# These skip themselves without a GPU, or without VEXIL_TEST_LONG. docs/contributing.md tells how to run them.
set(gpu_suites ${suites})
list(FILTER gpu_suites INCLUDE REGEX "^(interop_cuda|mapreduce_on_gpu_and_cpu)$")
set_tests_properties(${gpu_suites} PROPERTIES LABELS gpu)
set(long_suites ${suites})
list(FILTER long_suites INCLUDE REGEX "^(large|soak|wide_.*)$")
set_tests_properties(${long_suites} PROPERTIES LABELS long)

if(TARGET Vexil::SQL)
    add_subdirectory(sql)
else()
    add_skipped_test(sql "it needs VEXIL_SQL")
endif()

if(TARGET Vexil::MPI)
    add_subdirectory(mpi)
else()
    add_skipped_test(mpi "it needs VEXIL_MPI")
endif()

# Debian's NumPy is for the system's own Python, which may not be the first on the path.
foreach(python /usr/bin/python3 python3)
    execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE lacks_numpy ERROR_QUIET)
    if(NOT lacks_numpy)
        add_vexil_test(numpy ${python} ${CMAKE_CURRENT_SOURCE_DIR}/arrays/with_numpy.py $<TARGET_FILE:vexil_tests>)
        break()
    endif()
endforeach()
if(lacks_numpy)
    add_skipped_test(numpy "it needs Python with NumPy")
endif()

if(TARGET vexil)
    foreach(part basics graphs graphalytics words books)
        add_vexil_test(command_${part} ${CMAKE_CURRENT_SOURCE_DIR}/command $<TARGET_FILE:vexil> ${part})
        set_property(TEST command_${part} APPEND PROPERTY ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
    endforeach()
    # Each of these finds an earlier one's kernels in the cache.
    set_tests_properties(command_books PROPERTIES DEPENDS command_words SKIP_RETURN_CODE 77)
    set_tests_properties(command_graphalytics PROPERTIES DEPENDS command_graphs SKIP_RETURN_CODE 77)
else()
    add_skipped_test(command "it needs VEXIL_BUILD_COMMAND")
endif()

# These only read files, and take longer to optimise than to run.
set_source_files_properties(graph/graph_files.cpp graph/graph_files_lists.cpp graph/graph_files_fuzz.cpp
                            PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

if(OCLGRIND AND TARGET Vexil::OpenCL)
    # Oclgrind's reports do not change the exit status. A clean run prints nothing, so any output fails.
    # It checks the kernels as they are written, because it misreads what its optimiser and inliner make of them.
    add_vexil_test(oclgrind
        ${CMAKE_COMMAND} -E env --unset=VEXIL_TEST_DEVICE VEXIL_TEST_BACKEND=opencl OCL_PLATFORM=Oclgrind
        VEXIL_CACHE_SIZE_MB=0 VEXIL_TEST_PLANS=all
        ${OCLGRIND} --data-races --check-api --build-options "-cl-opt-disable -Dalways_inline="
        $<TARGET_FILE:vexil_tests> --run_test=small* --log_level=nothing --report_level=no --color_output=no)
    # It frees and takes large blocks at each launch, which malloc would otherwise get from the system each time.
    set_property(TEST oclgrind APPEND PROPERTY ENVIRONMENT
        GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x40000000)
    set_tests_properties(oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "[A-Za-z]")
    if(TARGET vexil)
        add_vexil_test(command_oclgrind ${CMAKE_CURRENT_SOURCE_DIR}/command $<TARGET_FILE:vexil> oclgrind)
        set_property(TEST command_oclgrind APPEND PROPERTY ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
        set_tests_properties(command_oclgrind PROPERTIES DEPENDS command_words)
    endif()
else()
    add_skipped_test(oclgrind "it needs Oclgrind and the OpenCL backend")
endif()
set_tests_properties(oclgrind PROPERTIES LABELS oclgrind)

if(NOT TARGET Vexil::CUDA)
    add_skipped_test(nvrtc "it needs the CUDA backend")
endif()
set_tests_properties(nvrtc PROPERTIES LABELS nvrtc)

# The longest tests start first, so that none runs alone at the end.
set_tests_properties(oclgrind nvrtc PROPERTIES COST 100)
set_tests_properties(graph_algorithms mapreduce mapreduce_files sort scan PROPERTIES COST 50)

# The drivers' headers, before and after ours, with no macros set.
set(driver_headers -include CL/cl.h)
set(header_folders ${OpenCL_INCLUDE_DIRS} ${Boost_INCLUDE_DIRS})
if(TARGET Vexil::CUDA)
    list(APPEND driver_headers -include cuda.h -include cuda_runtime.h -include nvrtc.h)
    list(APPEND header_folders ${CUDAToolkit_INCLUDE_DIRS})
endif()
list(TRANSFORM header_folders PREPEND -idirafter)
set(check_headers
    ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -Wall -Wextra -Wpedantic -Werror
    -I${PROJECT_SOURCE_DIR}/include ${header_folders} ${CMAKE_CURRENT_SOURCE_DIR}/include_order.cpp)
add_test(NAME driver_headers_first COMMAND ${check_headers} ${driver_headers})
add_test(NAME driver_headers_last COMMAND ${check_headers} -include vexil/vexil.hpp ${driver_headers})

add_test(NAME mistakes
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mistakes ${CMAKE_CXX_COMPILER} -I${PROJECT_SOURCE_DIR}/include ${header_folders})
