# find_package(VexCL), answered by Vexil.
include(CMakeFindDependencyMacro)
find_dependency(Vexil PATHS "${CMAKE_CURRENT_LIST_DIR}/../Vexil" NO_DEFAULT_PATH)

include("${CMAKE_CURRENT_LIST_DIR}/VexCLTargets.cmake")
if(NOT TARGET VexCL::Common)
    _vexil_add_vexcl_targets()
endif()
