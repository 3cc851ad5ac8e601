find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_subdirectory(sim)
if(NOT CAIRN_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_executable(landslide "${PROJECT_SOURCE_DIR}/examples/engine/landslide.cpp")
  target_link_libraries(landslide PRIVATE cairn::sim)
  add_subdirectory(bench)
endif()
if(NOT TARGET cairn)
  return()
endif()

add_subdirectory(fuzz)

add_library(failing_disk MODULE server/failing_disk.cpp)
target_include_directories(failing_disk PRIVATE "${PROJECT_SOURCE_DIR}")

find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(SQLiteCpp CONFIG REQUIRED)
add_executable(server_tests
  client/understudy_test.cpp
  formats/design_scenes_test.cpp
  formats/fluid_scenes_test.cpp
  formats/formats_test.cpp
  formats/pinned_test.cpp
  formats/tile_maps_test.cpp
  formats/vox_test.cpp
  fuzz/corpus_test.cpp
  proto/vectors_test.cpp
  proto/wire_test.cpp
  server/access_test.cpp
  server/crash_test.cpp
  server/defaults_test.cpp
  server/designed_worlds_test.cpp
  server/fairness_test.cpp
  server/operations_test.cpp
  server/permissions_test.cpp
  server/picture_test.cpp
  server/program_test.cpp
  server/recording_test.cpp
  server/service_test.cpp
  server/storage_test.cpp
  server/stream_test.cpp)
target_link_libraries(server_tests PRIVATE
  bench_workloads cairn_formats cairn_load cairn_server fuzz_targets PNG::PNG SQLiteCpp nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
target_compile_definitions(server_tests PRIVATE
  CAIRN_PROGRAM="$<TARGET_FILE:cairn>" CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CAIRN_FAILING_DISK="$<TARGET_FILE:failing_disk>")
# These tests spend their time in the libraries, and compile faster unoptimised.
target_compile_options(server_tests PRIVATE -O0)
add_dependencies(server_tests cairn failing_disk)
gtest_discover_tests(server_tests DISCOVERY_MODE PRE_TEST)

add_executable(pour "${PROJECT_SOURCE_DIR}/examples/client/pour.cpp")
target_link_libraries(pour PRIVATE cairn::client)
