add_library(vexil_mpi_tests OBJECT
    array_tools.cpp costs.cpp faults.cpp graphs.cpp jobs.cpp loops.cpp ranks.cpp steps.cpp transforms.cpp vectors.cpp)
target_link_libraries(vexil_mpi_tests
    PRIVATE vexil_test_backends vexil_internal vexil_fftw Vexil::MPI Boost::headers ZLIB::ZLIB)
set_target_properties(vexil_mpi_tests PROPERTIES UNITY_BUILD ${vexil_unity})
target_link_libraries(vexil_tests PRIVATE vexil_mpi_tests)

# The ranks may outnumber the cores, and CI runs as root. Each test finds the kernels of the one before in the cache.
function(add_mpi_test name after)
    add_vexil_test(${name} ${ARGN})
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
        POCL_WORK_GROUP_SPECIALIZATION=0 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
        OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1)
    set_tests_properties(${name} PROPERTIES DEPENDS "${after}")
endfunction()

set(earlier graph_algorithms mapreduce_files)
foreach(ranks RANGE 1 4)
    add_mpi_test(mpi_${ranks} "${earlier}" ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:vexil_tests> --run_test=mpi_*)
    set(earlier mpi_${ranks})
endforeach()

# These suites of one process run with a rank for each partition too, but for the cases that map or count launches.
set(suites adjacent_difference checked_segments compaction exact_sums find_if histogram merge random_arrays
    reduce_by_group segments stencil subranges top_k weighted_histogram)
list(JOIN suites , listed)
string(APPEND listed :!subranges/host_access_reaches_the_right_items
       :!stencil/products_and_operators_fuse_into_one_kernel
       :!checked_segments/a_team_folds_each_equal_segment_alike_in_one_launch
       :!checked_segments/no_call_waits_so_all_can_be_replayed :!find_if/it_stops_early
       :!top_k/the_tuned_shapes_select :!top_k/numbers_are_selected_without_a_wait)
add_mpi_test(mpi_other_suites "${suites}" ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:vexil_tests> --run_test=${listed})

add_mpi_test(large_mpi mpi_4 ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:vexil_tests> --run_test=large_mpi)
set_tests_properties(large_mpi PROPERTIES LABELS long)

if(TARGET vexil)
    add_mpi_test(command_mpi "command_graphs;command_words;mpi_4" ${CMAKE_CURRENT_SOURCE_DIR}/command $<TARGET_FILE:vexil>)
endif()
if(TARGET mpi_conjugate_gradient)
    add_mpi_test(example_mpi example_conjugate_gradient ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:mpi_conjugate_gradient>)
    add_mpi_test(example_mpi_shares mpi_4 ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:mpi_shares>
                 ${PROJECT_SOURCE_DIR}/examples/data/roads.csv)
endif()
