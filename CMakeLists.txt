cmake_minimum_required(VERSION 3.21)
project(supercall VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Measures and explains the cost of Ruby's super under each JIT")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(SUPERCALL_WERROR "Treat warnings in the source as errors" OFF)

find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS filesystem json)
set(boost_process Boost::filesystem)
if(Boost_VERSION VERSION_GREATER_EQUAL 1.86)
  find_package(Boost CONFIG REQUIRED COMPONENTS process)
  list(APPEND boost_process Boost::process)
endif()
find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

include(cmake/Rooms.cmake)
include(cmake/Embed.cmake)

add_room(generators)
embed_files(generators embedded_ruby "generators/ruby/*.rb")
embed_files(generators embedded_shapes "generators/shapes/*.yml")
target_link_libraries(generators PRIVATE yaml-cpp::yaml-cpp)

add_room(results)
embed_files(results embedded_web "results/table/web/*")
target_link_libraries(results PUBLIC Boost::json)

add_room(drivers USES generators results)
embed_files(drivers embedded_manual "drivers/cli/manual/*")
target_link_libraries(drivers PRIVATE ${boost_process} benchmark::benchmark CLI11::CLI11
                                      Threads::Threads)

add_executable(supercall drivers/cli/main.cpp)
target_link_libraries(supercall PRIVATE drivers warnings)

include(cmake/Version.cmake)
include(cmake/Install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
