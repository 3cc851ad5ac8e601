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
find_package(OpenSSL REQUIRED)
find_package(PNG REQUIRED)
find_package(SQLiteCpp CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS client/*_test.cpp formats/*_test.cpp fuzz/*_test.cpp proto/*_test.cpp server/*_test.cpp)
add_executable(server_tests ${sources} assertions.cpp)
target_link_libraries(server_tests PRIVATE
  bench_workloads cairn_cli fuzz_targets OpenSSL::Crypto PNG::PNG SQLiteCpp nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
target_compile_definitions(server_tests PRIVATE
  CAIRN_PROGRAM="$<TARGET_FILE:cairn>" CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CAIRN_FAILING_DISK="$<TARGET_FILE:failing_disk>")
# These tests spend their time in the libraries, and compile faster unoptimised.
target_compile_options(server_tests PRIVATE -O0)
add_dependencies(server_tests cairn failing_disk)
gtest_discover_tests(server_tests DISCOVERY_MODE PRE_TEST)

# Apart, since two copies of the protocol's messages cannot share a process.
add_executable(capi_tests capi/capi_test.cpp)
target_link_libraries(capi_tests PRIVATE cairn::c GTest::gmock GTest::gtest_main)
target_include_directories(capi_tests PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(capi_tests PRIVATE CAIRN_PROGRAM="$<TARGET_FILE:cairn>")
target_compile_options(capi_tests PRIVATE -O0)
add_dependencies(capi_tests cairn)
gtest_discover_tests(capi_tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT CAIRN_ASSERTIONS=true)

add_executable(advance "${PROJECT_SOURCE_DIR}/examples/loaders/advance.cpp")
target_link_libraries(advance PRIVATE cairn::formats)
add_executable(pour "${PROJECT_SOURCE_DIR}/examples/client/pour.cpp")
target_link_libraries(pour PRIVATE cairn::client)
