find_package(CLI11 REQUIRED)
find_path(VEXIL_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(VEXIL_UTF8PROC_LIBRARY utf8proc REQUIRED)

# The command and the SQLite extension choose their devices alike.
add_library(vexil_device_choice OBJECT devices.cpp output.cpp)
set_target_properties(vexil_device_choice PROPERTIES UNITY_BUILD ${vexil_unity} POSITION_INDEPENDENT_CODE ON)
target_link_libraries(vexil_device_choice
    PUBLIC vexil_internal vexil_backends)

add_library(vexil_command OBJECT cache.cpp command_line.cpp graph_command.cpp main.cpp progress_bar.cpp spelling.cpp
    wordcount.cpp)
target_include_directories(vexil_command SYSTEM PRIVATE ${VEXIL_UTF8PROC_INCLUDE_DIR})
target_link_libraries(vexil_command PUBLIC vexil_device_choice PRIVATE CLI11::CLI11 ${VEXIL_UTF8PROC_LIBRARY})
set_target_properties(vexil_command PROPERTIES UNITY_BUILD ${vexil_unity})

add_executable(vexil launch_alone.cpp)
target_link_libraries(vexil PRIVATE vexil_command vexil_device_choice)
set(installed vexil)

if(TARGET Vexil::MPI)
    add_executable(vexil-mpi launch_ranks.cpp)
    target_link_libraries(vexil-mpi PRIVATE vexil_command vexil_device_choice Vexil::MPI)
    target_compile_definitions(vexil PRIVATE VEXIL_HAS_MPI)
    add_dependencies(vexil vexil-mpi)
    list(APPEND installed vexil-mpi)
endif()

# CLI11 runs for a moment, and takes far longer to optimise.
set_source_files_properties(command_line.cpp PROPERTIES
    COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS VEXIL_VERSION="${PROJECT_VERSION}")

if(TARGET Vexil::SQL)
    target_sources(vexil_command PRIVATE sql_command.cpp)
    target_compile_definitions(vexil_command PRIVATE VEXIL_HAS_SQL)
    target_link_libraries(vexil_command PRIVATE Vexil::SQL)

    # It calls the SQLite that loads it, so it links none. Drivers' threads may outlive it, so it stays loaded.
    add_library(vexil_sqlite MODULE extension.cpp ../backend/sql/sqlite/sqlite.cpp)
    set_target_properties(vexil_sqlite PROPERTIES PREFIX "")
    target_compile_definitions(vexil_sqlite PRIVATE VEXIL_SQLITE_EXTENSION)
    target_include_directories(vexil_sqlite SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})
    target_link_libraries(vexil_sqlite PRIVATE vexil_sql_engine vexil_device_choice)
    target_link_options(vexil_sqlite PRIVATE
        "LINKER:-z,nodelete,-z,defs,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/extension.map")
    list(APPEND installed vexil_sqlite)
endif()

# Once installed, they must find NVRTC in the CUDA toolkit, and Vexil's own libraries if they are shared.
file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(${installed} PROPERTIES
    INSTALL_RPATH "$ORIGIN;$ORIGIN/${libraries}" INSTALL_RPATH_USE_LINK_PATH ON)
if(VEXIL_INSTALL)
    install(TARGETS ${installed} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
