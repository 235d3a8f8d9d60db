# The rules behind `cmake --install`, find_package(Vexil), find_package(VexCL) and pkg-config.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Vexil)

# This comes first, so that a refusal leaves the prefix as it was.
if(VEXIL_INSTALL_VEXCL_NAMES)
    configure_file(${CMAKE_CURRENT_LIST_DIR}/SpareVexCL.cmake.in SpareVexCL.cmake @ONLY)
    install(SCRIPT ${PROJECT_BINARY_DIR}/SpareVexCL.cmake)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/vexcl TYPE INCLUDE)

    # The version is that of the VexCL whose interface this offers.
    write_basic_package_version_file(VexCLConfigVersion.cmake VERSION 1.4.3 COMPATIBILITY SameMajorVersion)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/VexCLConfig.cmake ${CMAKE_CURRENT_LIST_DIR}/VexCLTargets.cmake
                  ${PROJECT_BINARY_DIR}/VexCLConfigVersion.cmake
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/VexCL)
endif()

set_target_properties(vexil_core PROPERTIES EXPORT_NAME Core)

# Each part is exported alone, so that a machine without one part's toolkit can still use the others.
foreach(part Core OpenCL CUDA CPU SQL MPI)
    string(TOLOWER vexil_${part} target)
    if(TARGET ${target})
        install(TARGETS ${target} EXPORT Vexil${part}Targets)
        install(EXPORT Vexil${part}Targets NAMESPACE Vexil:: DESTINATION ${package_dir})
    endif()
endforeach()

# add_pkg_config_file(PART REQUIRES CFLAGS LIBS). Paths start from the file's own, so that the prefix can move.
function(add_pkg_config_file part requires cflags libs)
    string(TOLOWER ${part} name)
    if(NOT TARGET vexil_${name})
        return()
    endif()
    file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/vexil.pc.in vexil-${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/vexil-${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND "-isystem " OUTPUT_VARIABLE cuda_headers)
list(JOIN cuda_headers " " cuda_headers)
add_pkg_config_file(Core zlib -pthread -pthread)
add_pkg_config_file(OpenCL "vexil-core OpenCL" -DVEXCL_BACKEND_OPENCL "")
add_pkg_config_file(CUDA vexil-core "-DVEXCL_BACKEND_CUDA ${cuda_headers}"
                    "-L${CUDAToolkit_LIBRARY_DIR} -Wl,-rpath,${CUDAToolkit_LIBRARY_DIR} -lnvrtc -ldl")
add_pkg_config_file(CPU vexil-core -DVEXCL_BACKEND_JIT "${OpenMP_CXX_FLAGS} -ldl")
add_pkg_config_file(SQL "vexil-core sqlite3" "" "")
add_pkg_config_file(MPI vexil-core "" "") # mpicxx adds the rest

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/vexil TYPE INCLUDE)

configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/VexilConfig.cmake.in VexilConfig.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(VexilConfigVersion.cmake COMPATIBILITY SameMinorVersion) # as befits a 0.x
install(FILES ${PROJECT_BINARY_DIR}/VexilConfig.cmake ${PROJECT_BINARY_DIR}/VexilConfigVersion.cmake
        DESTINATION ${package_dir})
