target_sources(vexil_tests
    PRIVATE database.cpp parser.cpp queries.cpp random.cpp random_query.cpp reference.cpp small.cpp)
target_link_libraries(vexil_tests PRIVATE Vexil::SQL)
target_compile_definitions(vexil_tests PRIVATE VEXIL_TEST_SQL)

foreach(suite sql_random sql_queries sql_database sql_parser)
    add_suite(${suite})
endforeach()
add_small_suite(small_sql)

find_program(SQLITE_SHELL sqlite3)
if(TARGET vexil AND SQLITE_SHELL)
    foreach(part output chinook extension)
        add_vexil_test(command_sql_${part} ${CMAKE_CURRENT_SOURCE_DIR}/command
                       $<TARGET_FILE:vexil> $<TARGET_FILE:vexil_sqlite> ${part})
        set_property(TEST command_sql_${part} APPEND PROPERTY ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
    endforeach()
    set_tests_properties(command_sql_chinook PROPERTIES SKIP_RETURN_CODE 77)
else()
    add_skipped_test(command_sql "it needs VEXIL_BUILD_COMMAND and the sqlite3 shell")
endif()
