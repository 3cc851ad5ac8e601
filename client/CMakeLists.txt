add_library(cairn_client STATIC client.cpp mirror.cpp)
target_link_libraries(cairn_client PUBLIC cairn_proto cairn_transport PRIVATE $<BUILD_INTERFACE:Boost::headers>)
cairn_kit_library(client client.hpp mirror.hpp requests.hpp)

cairn_sources(load_sources load)
add_library(cairn_load STATIC ${load_sources})
target_link_libraries(cairn_load PUBLIC cairn_client)
