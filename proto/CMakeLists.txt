pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

add_library(cairn_proto STATIC cairn/v1/cairn.proto chunk_codec.cpp framing.cpp)
protobuf_generate(TARGET cairn_proto IMPORT_DIRS "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(cairn_proto SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(cairn_proto PUBLIC cairn_sim protobuf::libprotobuf PRIVATE PkgConfig::zstd)
