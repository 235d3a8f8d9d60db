# The examples that choose no device run on the CPU backend, where it is built.
foreach(backend Vexil::CUDA Vexil::OpenCL Vexil::CPU)
    if(TARGET ${backend})
        set(default_backend ${backend})
    endif()
endforeach()

set(short_examples overview expressions lambdas primitives sorting compaction segments grouping custom_kernel
    types views queues loops conjugate_gradient finite_elements lorenz vexcl_extras graphs graph_files transforms spectral_solver overlap_save)
list(APPEND short_examples arrays array_tools heat k_means particles exact_sums)
if(TARGET Vexil::OpenCL)
    list(APPEND short_examples opencl_interop)
endif()
if(TARGET Vexil::CPU)
    list(APPEND short_examples host_memory)
endif()
if(TARGET Vexil::SQL)
    list(APPEND short_examples sql)
endif()
foreach(example IN LISTS short_examples)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE
        $<IF:$<STREQUAL:${example},opencl_interop>,Vexil::OpenCL,${default_backend}> $<$<STREQUAL:${example},sql>:Vexil::SQL>)
endforeach()

# tests/mpi runs these.
if(TARGET Vexil::MPI)
    add_executable(mpi_shares mpi_shares.cpp)
    add_executable(mpi_conjugate_gradient conjugate_gradient.cpp)
    target_compile_definitions(mpi_conjugate_gradient PRIVATE ON_RANKS)
    foreach(example mpi_shares mpi_conjugate_gradient)
        target_link_libraries(${example} PRIVATE ${default_backend} Vexil::MPI)
    endforeach()
endif()

set(mapreduce_examples
    word_count string_match matrix_multiply inverted_index similarity page_view_rank page_view_count k_means)
list(TRANSFORM mapreduce_examples REPLACE ".+" mapreduce/\\0.cpp OUTPUT_VARIABLE sources)
add_executable(mapreduce mapreduce/main.cpp ${sources})
target_link_libraries(mapreduce PRIVATE vexil_backends)
set_target_properties(mapreduce PROPERTIES UNITY_BUILD ${vexil_unity} UNITY_BUILD_BATCH_SIZE 0)

add_executable(text_stats text_stats/main.cpp text_stats/stats.cpp)
target_link_libraries(text_stats PRIVATE vexil_backends)

if(VEXIL_BUILD_TESTS)
    foreach(example IN LISTS short_examples)
        add_test(NAME example_${example} COMMAND ${example})
    endforeach()
    add_test(NAME example_mapreduce COMMAND mapreduce)
    set_tests_properties(example_graph_files PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/data)
    add_test(NAME example_shown_kernel
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_shown_kernel $<TARGET_FILE:expressions>
                     ${PROJECT_SOURCE_DIR}/docs/expressions.md)
    foreach(inputs samples books)
        add_test(NAME example_text_stats_${inputs}
                 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/text_stats/check $<TARGET_FILE:text_stats> ${inputs})
    endforeach()

    if(TARGET Vexil::CUDA AND CUDAToolkit_NVCC_EXECUTABLE)
        list(TRANSFORM short_examples APPEND .cpp OUTPUT_VARIABLE files)
        list(APPEND files ${sources} text_stats/stats.cpp)
        # With libstdc++ 12, nvcc 13 crashes on any std::vector<cl_float2>. Boost.Odeint would double the time.
        list(REMOVE_ITEM files types.cpp lorenz.cpp)
        list(TRANSFORM files PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
        set(folders "$<TARGET_PROPERTY:mapreduce,INCLUDE_DIRECTORIES>")
        set(macros "$<TARGET_PROPERTY:mapreduce,COMPILE_DEFINITIONS>")
        add_test(NAME example_nvcc
                 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_nvcc ${CUDAToolkit_NVCC_EXECUTABLE} ${CMAKE_CXX_COMPILER}
                         "-I$<JOIN:${folders},;-I>" "-D$<JOIN:${macros},;-D>" ${files}
                 COMMAND_EXPAND_LISTS)
    endif()

    get_directory_property(example_tests TESTS)
    set(caches ${PROJECT_BINARY_DIR}/caches)
    set_tests_properties(${example_tests} PROPERTIES
        LABELS examples
        SKIP_RETURN_CODE 77
        ENVIRONMENT "VEXIL_CACHE_DIR=${caches}/vexil;POCL_CACHE_DIR=${caches}/pocl;POCL_WORK_GROUP_SPECIALIZATION=0;OMP_WAIT_POLICY=passive")
endif()
