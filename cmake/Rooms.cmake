add_library(warnings INTERFACE)
target_compile_options(warnings INTERFACE -Wall -Wextra -Wconversion -Wshadow
                       # Designated initialisers leave members at their defaults on purpose.
                       -Wno-missing-field-initializers $<$<BOOL:${SUPERCALL_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 raises this falsely inside std::string's operator+ (its bug 105329). The second
  # flag is for clang-tidy, which reads these and does not know the first.
  target_compile_options(warnings INTERFACE -Wno-restrict -Wno-unknown-warning-option)
endif()

# A library of every source in the folder `room`. Its include path holds that folder alone, so a
# room cannot include a header of one that it does not name under USES.
function(add_room room)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${room}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  set(door "${PROJECT_BINARY_DIR}/include/${room}")
  file(MAKE_DIRECTORY "${door}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${room}" "${door}/${room}" SYMBOLIC)
  add_library(${room} STATIC ${sources})
  target_include_directories(${room} PUBLIC "${door}")
  target_link_libraries(${room} PUBLIC ${arg_USES} fmt::fmt Boost::headers PRIVATE warnings)
endfunction()
