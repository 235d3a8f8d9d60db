# Gives the shared libraries of backend/ a version, and hides their internals.
#
# A library exports what the public headers declare, and what the project's other libraries and programs include of
# its private ones. Those headers are read first, with default visibility; all that comes after them is hidden.

set(callers backend/drivers/*/*.cpp backend/drivers/*/*.hpp backend/mpi/* backend/sql/* tools/*)
if(VEXIL_BUILD_TESTS)
    list(APPEND callers tests/*.cpp tests/*.hpp)
endif()
if(VEXIL_BUILD_BENCHMARKS)
    list(APPEND callers benchmarks/*.cpp benchmarks/*.hpp)
endif()
list(TRANSFORM callers PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE callers ${callers})

# share_library(TARGET FOLDERS PUBLIC_HEADERS [OBJECT_LIBRARY]), where FOLDERS is a pattern for its folders.
function(share_library target folders public_headers)
    if(NOT TARGET ${target})
        return()
    endif()
    set(includes ${public_headers})
    list(TRANSFORM includes REPLACE ".+" "#include <vexil/\\0>")
    list(FILTER callers EXCLUDE REGEX "/backend/(${folders})/")
    foreach(caller IN LISTS callers)
        file(STRINGS ${caller} lines REGEX "^#include \"(${folders})/")
        foreach(line IN LISTS lines)
            string(REGEX REPLACE "^#include \"(.+)\".*" "\\1" header ${line})
            if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${header}) # the tests have folders of the same names
                list(APPEND includes ${line})
            endif()
        endforeach()
    endforeach()
    list(REMOVE_DUPLICATES includes)
    list(JOIN includes "\n" includes)

    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${target}_exports.hpp)
    file(CONFIGURE OUTPUT ${exports} CONTENT
        "#pragma GCC visibility push(default)\n@includes@\n#pragma GCC visibility pop\n" @ONLY)
    foreach(part ${target} ${ARGN})
        set_target_properties(${part} PROPERTIES CXX_VISIBILITY_PRESET hidden)
        target_precompile_headers(${part} PRIVATE ${exports})
    endforeach()

    # Before 1.0, each minor version may change the binary interface.
    set_target_properties(${target} PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)

    # CUDA::nvrtc brings the NVIDIA driver along, which must be loaded only where there is one.
    target_link_options(${target} PRIVATE LINKER:-z,defs,--as-needed)
endfunction()

file(GLOB_RECURSE core_headers RELATIVE ${PROJECT_SOURCE_DIR}/include/vexil ${PROJECT_SOURCE_DIR}/include/vexil/*.hpp)
list(FILTER core_headers EXCLUDE REGEX "^(cuda|opencl|mpi|sql)[./]")
list(JOIN core_layers "|" core_folders)
share_library(vexil_core "${core_folders}|files|mapreduce" "${core_headers}" vexil_files)
share_library(vexil_opencl drivers/opencl "backend/select.hpp;opencl.hpp")
share_library(vexil_cuda drivers/cuda "backend/select.hpp;cuda.hpp")
share_library(vexil_cpu drivers/cpu backend/select.hpp)
share_library(vexil_sql sql sql.hpp vexil_sql_engine)
share_library(vexil_mpi mpi mpi.hpp)
