find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp CONFIG REQUIRED)

add_library(cairn_store STATIC
  design_codec.cpp
  disk_thread.cpp
  files.cpp
  material_codec.cpp
  piecemeal.cpp
  recovery.cpp
  saver.cpp
  shelf_file.cpp
  state_folder.cpp
  state_codec.cpp
  world_file.cpp
  world_folder.cpp)
target_link_libraries(cairn_store PUBLIC cairn_disk_proto cairn_formats spdlog::spdlog PRIVATE SQLiteCpp)
