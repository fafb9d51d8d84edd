# Defines supercall::version(). It runs again as a script at each build, so that the commit is
# never stale.
if(CMAKE_SCRIPT_MODE_FILE)
  execute_process(COMMAND git describe --always --dirty --abbrev=10 --exclude=*
                  WORKING_DIRECTORY "${source}" OUTPUT_VARIABLE commit ERROR_QUIET
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT commit OR NOT EXISTS "${source}/.git")
    set(commit unknown)
  endif()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include <string_view>
namespace supercall {
std::string_view version() { return "@version@ (commit @commit@)"; }
}
]])
else()
  set(output "${PROJECT_BINARY_DIR}/generated/version.cpp")
  add_custom_target(version BYPRODUCTS "${output}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-Dsource=${PROJECT_SOURCE_DIR}" "-Doutput=${output}"
            "-Dversion=${PROJECT_VERSION}" -P "${CMAKE_CURRENT_LIST_FILE}")
  target_sources(drivers PRIVATE "${output}")
endif()
