pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

add_library(cairn_proto STATIC cairn/v1/cairn.proto chunk_codec.cpp edits.cpp framing.cpp)
protobuf_generate(TARGET cairn_proto IMPORT_DIRS "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(cairn_proto SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(cairn_proto PUBLIC cairn_sim protobuf::libprotobuf PRIVATE PkgConfig::zstd)

# Apart, since clients have no use for it.
add_library(cairn_disk_proto STATIC cairn/disk/v1/disk.proto sealing.cpp)
protobuf_generate(TARGET cairn_disk_proto IMPORT_DIRS "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(cairn_disk_proto PUBLIC cairn_proto PRIVATE PkgConfig::zstd)
