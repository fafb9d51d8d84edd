# Whole commands against their targets and their peers.
file(GLOB experiments CONFIGURE_DEPENDS "experiments/*.cpp")
add_executable(supercall_bench ${experiments})
target_link_libraries(supercall_bench PRIVATE test_support)

# The parts, under Google Benchmark.
file(GLOB parts CONFIGURE_DEPENDS "micro/*.cpp")
add_executable(supercall_micro ${parts})
target_link_libraries(supercall_micro PRIVATE test_support benchmark::benchmark_main)
