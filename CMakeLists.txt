cmake_minimum_required(VERSION 3.24)
project(
  rocwood
  VERSION 0.1.0
  DESCRIPTION "A random forest for two classes whose errors cost different amounts"
  LANGUAGES C CXX)

option(ROCWOOD_TESTS "Build the tests" OFF)
option(ROCWOOD_PYTHON "Build the Python package, for the interpreter Python_EXECUTABLE" OFF)
option(ROCWOOD_FETCH "Fetch the libraries that are not installed" ON)
option(ROCWOOD_INSTALL "Build the shared library, and install it with the program" ON)
option(ROCWOOD_FUZZ "Build the fuzzers, with Clang" OFF)
option(ROCWOOD_WERROR "Treat compiler warnings as errors" OFF)
set(ROCWOOD_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Layers.cmake)

add_subdirectory(src)
add_subdirectory(cli)
if(ROCWOOD_PYTHON)
  add_subdirectory(python)
endif()
if(ROCWOOD_INSTALL)
  include(cmake/Install.cmake)
endif()
if(ROCWOOD_FUZZ)
  add_subdirectory(fuzz)
endif()
if(ROCWOOD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
