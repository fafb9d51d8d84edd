find_package(Catch2 REQUIRED)

# The fixtures, which the benchmarks use too.
file(GLOB fixtures CONFIGURE_DEPENDS "support/*.cpp")
list(FILTER fixtures EXCLUDE REGEX "/main\\.cpp$")
add_library(test_support STATIC ${fixtures})
add_dependencies(test_support supercall)
target_include_directories(test_support PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PUBLIC -O0)
target_compile_definitions(test_support PUBLIC SUPERCALL_PROGRAM="$<TARGET_FILE:supercall>"
                                               SUPERCALL_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC drivers)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*_test.cpp")
add_executable(supercall_tests support/main.cpp ${sources})
target_link_libraries(supercall_tests PRIVATE test_support Catch2::Catch2)

include(Catch)
catch_discover_tests(supercall_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 300)
