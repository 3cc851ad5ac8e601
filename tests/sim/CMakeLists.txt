add_executable(sim_tests
  automata_test.cpp
  barriers_test.cpp
  body_test.cpp
  caves_test.cpp
  collapse_test.cpp
  edges_test.cpp
  fluids_test.cpp
  heat_test.cpp
  oozes_test.cpp
  paging_test.cpp
  portable_test.cpp
  property_test.cpp
  rules_test.cpp
  sharing_test.cpp
  shortcuts_test.cpp
  structure_test.cpp
  terrain_test.cpp)
target_link_libraries(sim_tests PRIVATE cairn_sim GTest::gmock GTest::gtest_main)
gtest_discover_tests(sim_tests DISCOVERY_MODE PRE_TEST)
