# The rules behind `cmake --install`, find_package(Vexil) and find_package(VexCL).
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Vexil)

set_target_properties(vexil_core PROPERTIES EXPORT_NAME Core)

# Each part is exported alone, so that a machine without one part's toolkit can still use the others.
foreach(part Core OpenCL CUDA SQL MPI)
    string(TOLOWER vexil_${part} target)
    if(TARGET ${target})
        install(TARGETS ${target} EXPORT Vexil${part}Targets)
        install(EXPORT Vexil${part}Targets NAMESPACE Vexil:: DESTINATION ${package_dir})
    endif()
endforeach()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)

configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/VexilConfig.cmake.in VexilConfig.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(VexilConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/VexilConfig.cmake ${PROJECT_BINARY_DIR}/VexilConfigVersion.cmake
        DESTINATION ${package_dir})

# The version is that of the VexCL whose interface this offers.
write_basic_package_version_file(VexCLConfigVersion.cmake VERSION 1.4.3 COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/VexCLConfig.cmake ${CMAKE_CURRENT_LIST_DIR}/VexCLTargets.cmake
              ${PROJECT_BINARY_DIR}/VexCLConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/VexCL)
