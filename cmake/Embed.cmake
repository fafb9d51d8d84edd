# Adds `std::string_view supercall::<function>(std::string_view file_name)` to `target`. It returns
# the text of one of the files that match the patterns after `function`.
function(embed_files target function)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(cases "")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(READ "${file}" text)
    string(APPEND cases "  if (name == \"${name}\") return R\"embedded(${text})embedded\";\n")
  endforeach()
  set(source "${PROJECT_BINARY_DIR}/generated/${function}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include <stdexcept>
#include <string_view>
namespace supercall {
std::string_view @function@(std::string_view name) {
@cases@  throw std::logic_error("no such embedded file");
}
}
]])
  target_sources(${target} PRIVATE "${source}")
endfunction()
