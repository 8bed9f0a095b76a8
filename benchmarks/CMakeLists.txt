add_executable(time_reading EXCLUDE_FROM_ALL time_reading.cpp)
target_link_libraries(time_reading PRIVATE rocwood_io)

add_executable(coverage coverage/cases.cpp coverage/main.cpp coverage/populations.cpp)
target_link_libraries(coverage PRIVATE rocwood_layers)
add_dependencies(all_tests coverage)

# The whole simulation takes hours. These slices would show a gross fault.
add_test(NAME coverage_groups COMMAND coverage 50 groups/bootstrap/oob/far)
add_test(NAME coverage_class_groups COMMAND coverage 50 groups/per-class/oob/far)
add_test(NAME coverage_misuse COMMAND coverage 50 groups/undeclared/oob/far)
add_test(NAME coverage_ties COMMAND coverage 20 large-ties/bootstrap/oob)
add_test(NAME coverage_class_ties COMMAND coverage 20 large-ties/per-class/oob)
add_test(NAME coverage_few_votes COMMAND coverage 20 easy/bootstrap-500/oob/far)
add_test(NAME coverage_alerts COMMAND coverage 30 smooth/bootstrap/oob/alerts)
add_test(NAME coverage_precision COMMAND coverage 30 smooth/bootstrap/oob/precision)
add_test(NAME coverage_boosters COMMAND coverage 80 rare/boost/oob/far)
add_test(NAME coverage_copies COMMAND coverage 30 copies/bootstrap/oob/miss)
add_test(NAME coverage_drift COMMAND coverage 20 drift-wander/bootstrap/holdout/far)
add_test(NAME coverage_sampled COMMAND coverage 30 sampled-near/bootstrap/oob/far)
add_test(NAME coverage_segments COMMAND coverage 30 segments/bootstrap/oob/far)

add_executable(histogram_rate speed/histogram_rate.cpp)
target_link_libraries(histogram_rate PRIVATE rocwood_members)
