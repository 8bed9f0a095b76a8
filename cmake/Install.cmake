# The installed package: one shared library made of the layers' objects, and the public headers.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

get_property(objects GLOBAL PROPERTY ROCWOOD_OBJECTS)
add_library(rocwood_shared SHARED ${objects})
add_library(rocwood::rocwood ALIAS rocwood_shared)
target_link_libraries(rocwood_shared PRIVATE rocwood_layers)
if(NOT APPLE)
  # The standard library's templates keep their visibility, whatever the compiler is told.
  target_link_options(rocwood_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
endif()
target_compile_features(rocwood_shared INTERFACE cxx_std_20)
target_include_directories(rocwood_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Options and results are plain structs that grow, so each minor version has its own ABI.
set_target_properties(rocwood_shared PROPERTIES OUTPUT_NAME rocwood EXPORT_NAME rocwood
                      LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rocwood)
set(version_file ${PROJECT_BINARY_DIR}/rocwood-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)

install(TARGETS rocwood_program)
install(TARGETS rocwood_shared EXPORT rocwood)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/rocwood TYPE INCLUDE)
install(EXPORT rocwood NAMESPACE rocwood:: FILE rocwood-config.cmake DESTINATION ${package_folder})
install(FILES ${version_file} DESTINATION ${package_folder})
