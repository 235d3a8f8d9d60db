# A project written for VexCL, which knows nothing of Vexil.
set(CMAKE_CXX_STANDARD 11)
find_package(VexCL 1.4 REQUIRED)

vexcl_add_executables(moved main.cpp)
target_compile_definitions(moved INTERFACE ITEMS=1000)
add_test(NAME vexcl_program_computes COMMAND moved_cl)
add_test(NAME vexcl_program_computes_by_jit COMMAND moved_jit)
