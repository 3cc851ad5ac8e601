add_executable(collapse_bench collapse_bench.cpp)
target_link_libraries(collapse_bench PRIVATE cairn_sim)

if(TARGET cairn)
  add_executable(checkpoint_bench checkpoint_bench.cpp)
  target_link_libraries(checkpoint_bench PRIVATE cairn_store)
endif()
