# The whole library reports its coverage. The definition makes the readers' chunks tiny.
target_compile_options(rocwood_flags INTERFACE -fsanitize=fuzzer-no-link)
target_compile_definitions(rocwood_flags INTERFACE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)

add_executable(fuzz_tables tables.cpp)
target_link_libraries(fuzz_tables PRIVATE rocwood_io -fsanitize=fuzzer)

add_executable(fuzz_model model.cpp model_mutator.cpp)
target_link_libraries(fuzz_model PRIVATE rocwood_monitor rocwood_report -fsanitize=fuzzer)

add_executable(fuzz_seeds seeds.cpp)
target_link_libraries(fuzz_seeds PRIVATE rocwood_model -fsanitize=fuzzer-no-link)
target_compile_definitions(fuzz_seeds PRIVATE ROCWOOD_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
add_custom_command(TARGET fuzz_seeds POST_BUILD COMMAND fuzz_seeds ${CMAKE_BINARY_DIR}/corpus)
add_dependencies(fuzz_tables fuzz_seeds)
add_dependencies(fuzz_model fuzz_seeds)
