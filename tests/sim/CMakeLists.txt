find_package(glm CONFIG REQUIRED)

cairn_sources(sources)
add_executable(sim_tests ${sources} ../assertions.cpp)
target_link_libraries(sim_tests PRIVATE cairn_sim glm::glm GTest::gmock GTest::gtest_main)
# It is the engine's own code that must agree with another processor's, and the tests compile faster unoptimised.
target_compile_options(sim_tests PRIVATE $<$<BOOL:${CMAKE_CROSSCOMPILING}>:-O0>)
gtest_discover_tests(sim_tests DISCOVERY_MODE PRE_TEST)
