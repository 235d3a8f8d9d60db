set(backends "")
foreach(backend Vexil::OpenCL Vexil::CUDA)
    if(TARGET ${backend})
        list(APPEND backends ${backend})
    endif()
endforeach()
list(GET backends 0 default_backend)

set(short_examples overview expressions primitives sorting compaction segments grouping custom_kernel
    types views queues conjugate_gradient lorenz graphs graph_files)
if(TARGET Vexil::OpenCL)
    list(APPEND short_examples opencl_interop)
endif()
if(TARGET Vexil::SQL)
    list(APPEND short_examples sql)
endif()
foreach(example IN LISTS short_examples)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE ${default_backend} $<$<STREQUAL:${example},sql>:Vexil::SQL>)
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
target_link_libraries(mapreduce PRIVATE ${backends})
set_target_properties(mapreduce PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(text_stats text_stats/main.cpp text_stats/stats.cpp)
target_link_libraries(text_stats PRIVATE ${backends})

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

    get_directory_property(example_tests TESTS)
    set(caches ${PROJECT_BINARY_DIR}/caches)
    set_tests_properties(${example_tests} PROPERTIES
        LABELS examples
        SKIP_RETURN_CODE 77
        ENVIRONMENT "VEXIL_CACHE_DIR=${caches}/vexil;POCL_CACHE_DIR=${caches}/pocl;POCL_WORK_GROUP_SPECIALIZATION=0")
endif()
