find_package(CLI11 REQUIRED)
find_path(VEXIL_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(VEXIL_UTF8PROC_LIBRARY utf8proc REQUIRED)

add_executable(vexil
    cache.cpp command_line.cpp devices.cpp graph_command.cpp main.cpp output.cpp progress_bar.cpp wordcount.cpp)
target_include_directories(vexil SYSTEM PRIVATE ${VEXIL_UTF8PROC_INCLUDE_DIR})
target_link_libraries(vexil PRIVATE vexil_internal CLI11::CLI11 ${VEXIL_UTF8PROC_LIBRARY})
set_target_properties(vexil PROPERTIES UNITY_BUILD ON)
foreach(backend Vexil::OpenCL Vexil::CUDA)
    if(TARGET ${backend})
        target_link_libraries(vexil PRIVATE ${backend})
    endif()
endforeach()

# CLI11 runs for a moment, and takes far longer to optimise.
set_source_files_properties(command_line.cpp PROPERTIES
    COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS VEXIL_VERSION="${PROJECT_VERSION}")

# Once installed, it must find NVRTC in the CUDA toolkit, and Vexil's own libraries if they are shared.
file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(vexil PROPERTIES INSTALL_RPATH "$ORIGIN/${libraries}" INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS vexil)
