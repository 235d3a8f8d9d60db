find_package(Boost 1.74 CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_program(OCLGRIND oclgrind)

# The suites that CTest runs on the test device, slowest first.
set(small_suites small small_sort small_compact small_segments small_group small_multi small_sparse small_graph
    small_mapreduce)
set(suites
    sort scan reduce_by_key reduce_by_group segments compaction scan_by_key merge reductor expression
    graph graph_algorithms graph_data sparse builtins types complex subranges views stencil multivector random_numbers
    ${small_suites} histogram function memory lifetime kernel_cache disk_cache look_back source_generator
    vector context events mapreduce mapreduce_files graph_files graph_files_lists graph_files_fuzz
    faults random_programs)

# Every backend that was built. Tests choose between them at run time.
add_library(vexil_test_backends INTERFACE)
target_include_directories(vexil_test_backends INTERFACE .)
target_compile_options(vexil_test_backends INTERFACE $<$<NOT:$<CONFIG:Debug>>:-O1>)
foreach(backend OpenCL CUDA)
    if(TARGET Vexil::${backend})
        string(TOUPPER ${backend} flag)
        target_link_libraries(vexil_test_backends INTERFACE Vexil::${backend})
        target_compile_definitions(vexil_test_backends INTERFACE VEXIL_TEST_${flag})
    endif()
endforeach()

if(TARGET Vexil::OpenCL)
    list(APPEND suites interop_opencl)
endif()

add_library(vexil_test_module MODULE support/module.cpp)
set_target_properties(vexil_test_module PROPERTIES PREFIX "")
target_link_libraries(vexil_test_module PRIVATE vexil_test_backends)
target_link_options(vexil_test_module PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/support/module.map")

list(TRANSFORM suites APPEND .cpp OUTPUT_VARIABLE sources)
add_executable(vexil_tests
    main.cpp ${sources} concepts.cpp large.cpp soak.cpp
    support/builtin_samples.cpp support/devices.cpp support/faulty_driver.cpp support/mock_driver.cpp
    support/process.cpp support/random_program.cpp)
target_link_libraries(vexil_tests
    PRIVATE vexil_test_backends vexil_internal Boost::headers Threads::Threads ZLIB::ZLIB ${CMAKE_DL_LIBS})
set_source_files_properties(disk_cache.cpp PROPERTIES COMPILE_DEFINITIONS VEXIL_VERSION="${PROJECT_VERSION}")
target_precompile_headers(vexil_tests PRIVATE <boost/test/unit_test.hpp> <algorithm> <functional> <random> <thread>)
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O0)
add_dependencies(vexil_tests vexil_test_module)

# As in the library, files are compiled several at a time, so their helpers' names must differ. Those with a
# fixture of their own, or whose includes are under test, stay apart.
set_target_properties(vexil_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
set_source_files_properties(concepts.cpp interop_cuda.cpp interop_opencl.cpp kernel_cache.cpp nvrtc.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# add_vexil_test(NAME COMMAND...) keeps the test's kernel caches inside the build tree, and stops PoCL from
# hiding a division by zero.
function(add_vexil_test name)
    set(cache "${PROJECT_BINARY_DIR}/caches")
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "VEXIL_CACHE_DIR=${cache}/vexil;POCL_CACHE_DIR=${cache}/pocl;POCL_SIGFPE_HANDLER=0"
        TIMEOUT 900)
endfunction()

# Stands in for a test whose tool is missing, so that CTest lists it as skipped.
function(add_skipped_test name reason)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped")
endfunction()

function(add_suite suite)
    add_vexil_test(${suite} vexil_tests --run_test=${suite})
    set_property(TEST ${suite} APPEND PROPERTY ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
endfunction()

# By default PoCL optimises in full, and compiles a kernel again for each kind of grid, which takes several
# times as long. The small suites, which reach every kernel, run that way. They keep no binaries, since PoCL
# compiles each kernel once more to give one.
function(add_small_suite suite)
    add_vexil_test(${suite} vexil_tests --run_test=${suite})
    set_property(TEST ${suite} PROPERTY ENVIRONMENT_MODIFICATION
        POCL_EXTRA_BUILD_FLAGS=unset: POCL_WORK_GROUP_SPECIALIZATION=unset: VEXIL_CACHE_SIZE_MB=set:0)
endfunction()

foreach(suite IN LISTS suites)
    if(suite IN_LIST small_suites)
        add_small_suite(${suite})
    else()
        add_suite(${suite})
    endif()
endforeach()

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

add_vexil_test(random123 vexil_tests --run_test=random123)
set_tests_properties(random123 graph_data PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")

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
set_source_files_properties(graph_files.cpp graph_files_lists.cpp graph_files_fuzz.cpp
                            PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

if(OCLGRIND AND TARGET Vexil::OpenCL)
    # Oclgrind's reports do not change the exit status. A clean run prints nothing, so any output fails.
    # It checks the kernels as they are written, because it misreads what its optimiser and inliner make of them.
    add_vexil_test(oclgrind
        ${CMAKE_COMMAND} -E env --unset=VEXIL_TEST_DEVICE VEXIL_TEST_BACKEND=opencl OCL_PLATFORM=Oclgrind
        VEXIL_CACHE_SIZE_MB=0
        ${OCLGRIND} --data-races --check-api --build-options "-cl-opt-disable -Dalways_inline="
        $<TARGET_FILE:vexil_tests> --run_test=small* --log_level=nothing --report_level=no --color_output=no)
    # It frees and takes large blocks at each launch, which malloc would otherwise get from the system each time.
    set_property(TEST oclgrind APPEND PROPERTY ENVIRONMENT
        GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x40000000)
    set_tests_properties(oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "[A-Za-z]")
else()
    add_skipped_test(oclgrind "it needs Oclgrind and the OpenCL backend")
endif()
set_tests_properties(oclgrind PROPERTIES LABELS oclgrind)

if(TARGET Vexil::CUDA)
    target_sources(vexil_tests PRIVATE nvrtc.cpp interop_cuda.cpp) # the second runs only on a GPU
    add_vexil_test(nvrtc vexil_tests --run_test=nvrtc)
else()
    add_skipped_test(nvrtc "it needs the CUDA backend")
endif()
set_tests_properties(nvrtc PROPERTIES LABELS nvrtc)

# The longest tests start first, so that none runs alone at the end.
set_tests_properties(oclgrind nvrtc PROPERTIES COST 100)
set_tests_properties(graph_algorithms mapreduce mapreduce_files PROPERTIES COST 50)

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
