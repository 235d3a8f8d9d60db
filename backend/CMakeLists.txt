find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(VEXIL_BOOST_INCLUDE_DIR boost/preprocessor.hpp REQUIRED)
find_path(VEXIL_OPENCL_INCLUDE_DIR CL/cl_platform.h HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED)
find_path(VEXIL_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(VEXIL_FMT_INCLUDE_DIR fmt/core.h REQUIRED)
include_directories(SYSTEM ${VEXIL_FMT_INCLUDE_DIR})

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition) # or no function that a header declares is inlined

set(CMAKE_UNITY_BUILD ${vexil_unity})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS kernels/*.cl)
set(embedded_kernels ${CMAKE_CURRENT_BINARY_DIR}/embedded_kernels.cpp)
add_custom_command(
    OUTPUT ${embedded_kernels}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/kernels -DOUTPUT=${embedded_kernels}
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake
    DEPENDS ${kernel_files} ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake
    COMMENT "Embedding the kernel files"
    VERBATIM)

set(core_layers base describe generate runtime terms launch algorithms columns sparse graph)
list(TRANSFORM core_layers APPEND /*.cpp OUTPUT_VARIABLE core_sources)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${core_sources})
list(FILTER core_sources EXCLUDE REGEX "/base/(byte_source|text_reader).cpp$")
set_source_files_properties(${embedded_kernels} base/in_parallel.cpp base/text.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(vexil_core ${core_sources} ${embedded_kernels})
add_library(Vexil::Core ALIAS vexil_core)
target_compile_features(vexil_core PUBLIC cxx_std_20)
target_compile_definitions(vexil_core PRIVATE VEXIL_VERSION="${PROJECT_VERSION}")
target_include_directories(vexil_core
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE .)
target_include_directories(vexil_core SYSTEM
    PUBLIC $<BUILD_INTERFACE:${VEXIL_BOOST_INCLUDE_DIR}> $<BUILD_INTERFACE:${VEXIL_OPENCL_INCLUDE_DIR}>
    PRIVATE ${VEXIL_XXHASH_INCLUDE_DIR})
target_link_libraries(vexil_core PUBLIC Threads::Threads)

# The file readers are compiled apart, so that a program that reads no file need not link zlib.
file(GLOB file_sources CONFIGURE_DEPENDS base/byte_source.cpp base/text_reader.cpp files/*.cpp)
add_library(vexil_files OBJECT ${file_sources})
set_target_properties(vexil_files PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${file_sources} PROPERTIES UNITY_GROUP files)
target_include_directories(vexil_files PRIVATE . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(vexil_files SYSTEM
    PRIVATE ${VEXIL_BOOST_INCLUDE_DIR} ${VEXIL_OPENCL_INCLUDE_DIR} ${VEXIL_XXHASH_INCLUDE_DIR})
target_link_libraries(vexil_files PRIVATE ZLIB::ZLIB)
target_sources(vexil_core PRIVATE $<TARGET_OBJECTS:vexil_files>)
target_link_libraries(vexil_core PRIVATE ZLIB::ZLIB)

# So is MapReduce, which uses them.
file(GLOB mapreduce_sources CONFIGURE_DEPENDS mapreduce/*.cpp)
set_source_files_properties(${mapreduce_sources} PROPERTIES UNITY_GROUP mapreduce)
target_sources(vexil_files PRIVATE ${mapreduce_sources})

# The library's own headers, for its tests and benchmarks.
add_library(vexil_internal INTERFACE)
target_include_directories(vexil_internal INTERFACE .)
target_include_directories(vexil_internal SYSTEM INTERFACE ${VEXIL_FMT_INCLUDE_DIR})

if(VEXIL_SQL)
    find_package(SQLite3 3.37 REQUIRED)

    # All but the file that calls SQLite, which the loadable extension compiles for itself.
    file(GLOB_RECURSE sql_sources CONFIGURE_DEPENDS sql/*.cpp)
    list(FILTER sql_sources EXCLUDE REGEX "/sqlite.cpp$")
    add_library(vexil_sql_engine OBJECT ${sql_sources})
    set_target_properties(vexil_sql_engine PROPERTIES UNITY_BUILD_BATCH_SIZE 10)
    target_compile_options(vexil_sql_engine PRIVATE -O2)
    target_include_directories(vexil_sql_engine SYSTEM PRIVATE ${VEXIL_XXHASH_INCLUDE_DIR})
    target_link_libraries(vexil_sql_engine PRIVATE vexil_core vexil_internal)

    add_library(vexil_sql sql/sqlite/sqlite.cpp $<TARGET_OBJECTS:vexil_sql_engine>)
    add_library(Vexil::SQL ALIAS vexil_sql)
    set_target_properties(vexil_sql PROPERTIES EXPORT_NAME SQL)
    target_include_directories(vexil_sql PRIVATE .)
    target_link_libraries(vexil_sql PUBLIC vexil_core SQLite::SQLite3)
endif()

if(VEXIL_MPI)
    find_package(MPI REQUIRED COMPONENTS CXX)
    file(GLOB mpi_sources CONFIGURE_DEPENDS mpi/*.cpp)
    add_library(vexil_mpi ${mpi_sources})
    add_library(Vexil::MPI ALIAS vexil_mpi)
    set_target_properties(vexil_mpi PROPERTIES EXPORT_NAME MPI)
    target_include_directories(vexil_mpi PRIVATE .)
    target_link_libraries(vexil_mpi PUBLIC vexil_core MPI::MPI_CXX)
endif()

# Every backend that is built, for the project's programs that choose at run time.
add_library(vexil_backends INTERFACE)

# A backend is a driver, and the compile flag that makes it the default.
function(vexil_add_backend name flag)
    string(TOLOWER ${name} folder)
    file(GLOB sources CONFIGURE_DEPENDS drivers/${folder}/*.cpp)
    add_library(vexil_${folder} ${sources})
    add_library(Vexil::${name} ALIAS vexil_${folder})
    set_target_properties(vexil_${folder} PROPERTIES EXPORT_NAME ${name})
    target_compile_definitions(vexil_${folder} PUBLIC VEXCL_BACKEND_${flag})
    target_include_directories(vexil_${folder} PRIVATE .)
    target_link_libraries(vexil_${folder} PUBLIC vexil_core PRIVATE ${ARGN})
    target_link_libraries(vexil_backends INTERFACE vexil_${folder})
endfunction()

if(VEXIL_OPENCL)
    find_package(OpenCL REQUIRED)
    vexil_add_backend(OpenCL OPENCL OpenCL::OpenCL)
    target_link_libraries(vexil_opencl INTERFACE OpenCL::OpenCL) # <vexil/opencl.hpp> calls it
    target_compile_definitions(vexil_opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
endif()

if(VEXIL_CUDA)
    find_package(CUDAToolkit REQUIRED)
    vexil_add_backend(CUDA CUDA CUDA::nvrtc ${CMAKE_DL_LIBS})
    target_link_libraries(vexil_cuda PUBLIC CUDA::toolkit) # for cuda.h

    # This and OpenBLAS are loaded by the first product of matrices, so only their headers are needed here.
    if(TARGET CUDA::cublas)
        target_compile_definitions(vexil_cuda PRIVATE VEXIL_HAS_CUBLAS)
    endif()
endif()

if(VEXIL_CPU)
    find_package(OpenMP REQUIRED COMPONENTS CXX)
    vexil_add_backend(CPU JIT OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
    find_path(VEXIL_OPENBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas-pthread openblas-openmp openblas)
    if(VEXIL_OPENBLAS_INCLUDE_DIR)
        target_compile_definitions(vexil_cpu PRIVATE VEXIL_HAS_OPENBLAS)
        target_include_directories(vexil_cpu SYSTEM PRIVATE ${VEXIL_OPENBLAS_INCLUDE_DIR})
    endif()
endif()

if(BUILD_SHARED_LIBS)
    include(${PROJECT_SOURCE_DIR}/cmake/SharedLibraries.cmake)
endif()
