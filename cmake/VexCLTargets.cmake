# VexCL's target names and functions, on top of Vexil's targets.

# What VexCL's programs expect to be linked for them, as far as this machine has it.
function(_vexil_add_vexcl_targets)
    find_package(Boost QUIET CONFIG OPTIONAL_COMPONENTS filesystem system thread)
    add_library(VexCL::Common INTERFACE IMPORTED ${ARGN})
    target_link_libraries(VexCL::Common INTERFACE Vexil::Core
        $<TARGET_NAME_IF_EXISTS:Boost::filesystem> $<TARGET_NAME_IF_EXISTS:Boost::system>
        $<TARGET_NAME_IF_EXISTS:Boost::thread>)

    if(TARGET Vexil::OpenCL)
        add_library(VexCL::OpenCL INTERFACE IMPORTED ${ARGN})
        target_link_libraries(VexCL::OpenCL INTERFACE Vexil::OpenCL VexCL::Common)
        target_compile_definitions(VexCL::OpenCL INTERFACE
            CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
    endif()
    if(TARGET Vexil::CUDA)
        add_library(VexCL::CUDA INTERFACE IMPORTED ${ARGN})
        target_link_libraries(VexCL::CUDA INTERFACE Vexil::CUDA VexCL::Common $<TARGET_NAME_IF_EXISTS:CUDA::cuda_driver>)
    endif()
    if(TARGET Vexil::CPU)
        add_library(VexCL::JIT INTERFACE IMPORTED ${ARGN})
        target_link_libraries(VexCL::JIT INTERFACE Vexil::CPU VexCL::Common)
    endif()
endfunction()

# Calls add_executable or add_library for each backend. All link the interface library `name`.
function(_vexil_add_for_each_backend command name)
    add_library(${name} INTERFACE)
    set(backends OpenCL CUDA JIT)
    set(suffixes cl cuda jit)
    foreach(backend suffix IN ZIP_LISTS backends suffixes)
        if(TARGET VexCL::${backend})
            cmake_language(CALL ${command} ${name}_${suffix} ${ARGN})
            target_link_libraries(${name}_${suffix} VexCL::${backend} ${name})
        endif()
    endforeach()
endfunction()

# vexcl_add_executables(NAME SOURCE...) makes NAME_cl, NAME_cuda and NAME_jit.
function(vexcl_add_executables name)
    _vexil_add_for_each_backend(add_executable ${name} ${ARGN})
endfunction()

# vexcl_add_libraries(NAME TYPE SOURCE...) does the same for libraries.
function(vexcl_add_libraries name type)
    _vexil_add_for_each_backend(add_library ${name} ${type} ${ARGN})
endfunction()
