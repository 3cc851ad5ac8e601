cmake_minimum_required(VERSION 3.22)
project(pour CXX)

find_package(cairn 0.1 REQUIRED COMPONENTS client)

add_executable(pour pour.cpp)
target_link_libraries(pour PRIVATE cairn::client)
