pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

file(GLOB SUPPORT CONFIGURE_DEPENDS support/*.c)
add_library(support STATIC ${SUPPORT})
target_include_directories(support PUBLIC .)
target_compile_definitions(support PUBLIC
    HERDSIM_PROGRAM="$<TARGET_FILE:herdsim>" HERDSIM_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(support PUBLIC sim PkgConfig::CRITERION)

foreach(suite unit accuracy cli)
    file(GLOB_RECURSE TESTS CONFIGURE_DEPENDS ${suite}/*.c)
    add_executable(${suite}_tests ${TESTS})
    target_link_libraries(${suite}_tests PRIVATE support)
    add_dependencies(${suite}_tests herdsim)
    add_test(NAME ${suite} COMMAND ${suite}_tests)
    # Criterion fails a test for a leak only if the sanitizer aborts.
    set_tests_properties(${suite} PROPERTIES
        ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;UBSAN_OPTIONS=abort_on_error=1;G_SLICE=always-malloc")
endforeach()

add_executable(write_scenarios digest/write_scenarios.c)
target_link_libraries(write_scenarios PRIVATE support)

# tests/fuzz/run links this. It is compiled here so that warnings and lints reach it too.
add_library(fuzz_main OBJECT fuzz/main.c)
target_link_libraries(fuzz_main PRIVATE support)
