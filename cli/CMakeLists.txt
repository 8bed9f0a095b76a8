# The whole command line is a library, so that the Python package can offer it too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(rocwood_cli STATIC ${sources})
target_include_directories(rocwood_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(rocwood_cli PUBLIC rocwood_layers PRIVATE CLI11::CLI11)
# The one file that includes CLI11. It runs once, and optimising it only slows the build.
set_source_files_properties(parse.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(rocwood_program main.cpp)
target_link_libraries(rocwood_program PRIVATE rocwood_cli)
set_target_properties(rocwood_program PROPERTIES OUTPUT_NAME rocwood
                                                 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
