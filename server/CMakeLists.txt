find_package(nlohmann_json CONFIG REQUIRED)
find_package(cpp-jwt CONFIG REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)
pkg_check_modules(nats REQUIRED IMPORTED_TARGET GLOBAL libnats)
# Built as C++, so that a Lua error unwinds the stack as an exception does.
pkg_check_modules(lua REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)

add_subdirectory(viewer)

set(preludes "${CMAKE_CURRENT_SOURCE_DIR}/lua/library.lua" "${CMAKE_CURRENT_SOURCE_DIR}/lua/geometry.lua")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preludes})
file(READ lua/library.lua library_text)
file(READ lua/geometry.lua geometry_text)
configure_file(lua/preludes.cpp.in preludes.cpp @ONLY)

cairn_sources(sources)
add_library(cairn_server STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/preludes.cpp")
target_link_libraries(cairn_server
  PUBLIC cairn_formats cairn_relay_proto cairn_transport PkgConfig::lua PkgConfig::prometheus
  PRIVATE cairn_viewer Boost::headers OpenSSL::Crypto cpp-jwt::cpp-jwt nlohmann_json::nlohmann_json PkgConfig::nats)
