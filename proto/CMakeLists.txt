# Apart from the libraries, so that the linter can have the headers without a build.
protobuf_generate(PROTOS "${CMAKE_CURRENT_SOURCE_DIR}/cairn/v1/cairn.proto" OUT_VAR wire_messages)
protobuf_generate(PROTOS "${CMAKE_CURRENT_SOURCE_DIR}/cairn/disk/v1/disk.proto" OUT_VAR disk_messages)
protobuf_generate(PROTOS "${CMAKE_CURRENT_SOURCE_DIR}/cairn/relay/v1/relay.proto" OUT_VAR relay_messages)
add_custom_target(cairn_messages DEPENDS ${wire_messages} ${disk_messages} ${relay_messages})
set_source_files_properties(${wire_messages} ${disk_messages} ${relay_messages} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(cairn_proto STATIC
  ${wire_messages} avatars.cpp bodies.cpp chunk_codec.cpp compact_delta.cpp edits.cpp framing.cpp surface_delta.cpp)
add_dependencies(cairn_proto cairn_messages)
target_include_directories(cairn_proto SYSTEM PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>")
target_link_libraries(cairn_proto PUBLIC cairn_core protobuf::libprotobuf PRIVATE PkgConfig::zstd)
cairn_kit_library(proto cairn/v1/cairn.proto avatars.hpp bodies.hpp edits.hpp framing.hpp geometry.hpp)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/cairn/v1/cairn.pb.h" DESTINATION "${CAIRN_KIT_HEADERS}/cairn/v1" COMPONENT kit)

add_library(cairn_transport STATIC transport/address.cpp transport/link.cpp)
target_link_libraries(cairn_transport PUBLIC cairn_core PRIVATE $<BUILD_INTERFACE:Boost::headers> OpenSSL::SSL Threads::Threads)
cairn_kit_library(transport transport/address.hpp transport/tls.hpp)

# Apart, since clients have no use for it.
if(CAIRN_FORMATS)
  add_library(cairn_disk_proto STATIC ${disk_messages} sealing.cpp)
  target_link_libraries(cairn_disk_proto PUBLIC cairn_proto PRIVATE PkgConfig::zstd)
  cairn_kit_library(disk_proto)
endif()
if(CAIRN_SERVER)
  add_library(cairn_relay_proto STATIC ${relay_messages})
  target_link_libraries(cairn_relay_proto PUBLIC cairn_proto)
endif()
