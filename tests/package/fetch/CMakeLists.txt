# A project that fetches Vexil with git, and builds it as a part of itself. scripts/test-package runs it.
cmake_minimum_required(VERSION 3.22)
project(VexilFetcher LANGUAGES CXX)
enable_testing()

set(flags_before "${CMAKE_CXX_FLAGS};${CMAKE_BUILD_TYPE};${CMAKE_CXX_STANDARD}")

include(FetchContent)
FetchContent_Declare(Vexil GIT_REPOSITORY ${VEXIL_URL} GIT_TAG ${VEXIL_COMMIT})
FetchContent_MakeAvailable(Vexil)

get_directory_property(options COMPILE_OPTIONS)
if(options OR NOT flags_before STREQUAL "${CMAKE_CXX_FLAGS};${CMAKE_BUILD_TYPE};${CMAKE_CXX_STANDARD}")
    message(FATAL_ERROR "Vexil has changed this project's flags")
endif()
if(TARGET vexil_tests OR TARGET vexil)
    message(FATAL_ERROR "Vexil builds more than its libraries")
endif()

add_executable(app ../main.cpp)
target_link_libraries(app PRIVATE Vexil::${BACKEND})
add_test(NAME computes COMMAND app)
if(BACKEND STREQUAL CUDA)
    set_tests_properties(computes PROPERTIES PASS_REGULAR_EXPRESSION "Right|No device")
endif()
