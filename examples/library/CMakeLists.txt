cmake_minimum_required(VERSION 3.24)
project(screen LANGUAGES CXX)

find_package(rocwood 0.1 REQUIRED)
add_executable(screen screen.cpp)
target_link_libraries(screen PRIVATE rocwood::rocwood)
