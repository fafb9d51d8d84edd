find_package(Catch2 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
add_executable(supercall_tests ${sources})
add_dependencies(supercall_tests supercall)
target_include_directories(supercall_tests PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(supercall_tests PRIVATE -O0)
target_compile_definitions(supercall_tests PRIVATE SUPERCALL_PROGRAM="$<TARGET_FILE:supercall>"
                                                   SUPERCALL_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(supercall_tests PRIVATE drivers Catch2::Catch2)

include(Catch)
catch_discover_tests(supercall_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 300)
