foreach(name collapse life terrain)
  add_executable(${name}_bench ${name}_bench.cpp)
  target_link_libraries(${name}_bench PRIVATE cairn_sim)
endforeach()

if(TARGET cairn)
  add_executable(checkpoint_bench checkpoint_bench.cpp)
  target_link_libraries(checkpoint_bench PRIVATE cairn_store)
endif()
