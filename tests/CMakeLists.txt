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

# Always compiled, so that it keeps up with the parsers; linked only by the fuzz preset.
add_library(fuzz_entry OBJECT fuzz/parsers.cpp)
target_link_libraries(fuzz_entry PUBLIC drivers)
if(SUPERCALL_FUZZ)
  add_executable(supercall_fuzz)
  target_link_libraries(supercall_fuzz PRIVATE fuzz_entry -fsanitize=fuzzer)
endif()
