add_executable(time_reading EXCLUDE_FROM_ALL time_reading.cpp)
target_link_libraries(time_reading PRIVATE rocwood_data)

add_executable(coverage coverage/cases.cpp coverage/main.cpp coverage/populations.cpp)
target_link_libraries(coverage PRIVATE rocwood_layers)
add_dependencies(all_tests coverage)

# The whole simulation takes minutes. These slices would show a gross fault.
add_test(NAME coverage_groups COMMAND coverage 50 groups/ /oob/far)
add_test(NAME coverage_ties COMMAND coverage 20 large-ties/ /oob/)

add_executable(histogram_rate speed/histogram_rate.cpp)
target_link_libraries(histogram_rate PRIVATE rocwood_forest)
