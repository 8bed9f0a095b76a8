add_custom_target(all_tests)

# Builds tests/NAME as the program NAME_tests, linked with what follows its name.
function(rocwood_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${name}_tests
                             PRIVATE ROCWOOD_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
  # Tests spend their time in the library; optimising them only slows the build.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  add_dependencies(all_tests ${name}_tests)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

rocwood_tests(base rocwood_base)
rocwood_tests(spec rocwood_spec)
rocwood_tests(data  rocwood_data)
rocwood_tests(io rocwood_io)
rocwood_tests(stats rocwood_stats)
rocwood_tests(members rocwood_members)
rocwood_tests(scoring rocwood_scoring)
rocwood_tests(model rocwood_model rocwood_io)
rocwood_tests(monitor rocwood_monitor)
rocwood_tests(tune rocwood_tune rocwood_io)
rocwood_tests(study rocwood_study rocwood_io)
rocwood_tests(distributed rocwood_distributed)
rocwood_tests(report rocwood_layers)
if(ROCWOOD_INSTALL)
  rocwood_tests(first_release rocwood_shared)
endif()
# The longest starts first, so that it does not run alone at the end.
set_tests_properties(model PROPERTIES COST 100)

# `make test-install` builds the example as a user would. This shows it to clang-tidy.
add_library(example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/library/screen.cpp)
target_link_libraries(example PRIVATE rocwood_flags)
