# The extension module rocwood._core. Under pip it goes into the wheel; otherwise the whole package
# is laid out in this build folder, which PYTHONPATH can then name.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "nanobind is not installed. Run: ${Python_EXECUTABLE} -m pip install nanobind")
endif()

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(rocwood_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN rocwood ${sources})
target_link_libraries(rocwood_python PRIVATE rocwood_cli)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
set_target_properties(rocwood_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY rocwood)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Other modules in the process have their own copies of fmt and Highway.
  target_link_options(rocwood_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/Notices.cmake)

if(SKBUILD)
  install(TARGETS rocwood_python DESTINATION rocwood)
else()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/rocwood)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} rocwood/*.py rocwood/*.pyi)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
  endforeach()
endif()
