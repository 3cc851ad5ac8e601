cairn_sources(sources)
add_executable(sim_tests ${sources} ../assertions.cpp)
target_link_libraries(sim_tests PRIVATE cairn_sim GTest::gmock GTest::gtest_main)
gtest_discover_tests(sim_tests DISCOVERY_MODE PRE_TEST)
