cmake_minimum_required(VERSION 3.22)
project(advance CXX)

find_package(cairn 0.1 REQUIRED COMPONENTS formats)

add_executable(advance advance.cpp)
target_link_libraries(advance PRIVATE cairn::formats)
