find_package(OpenSSL REQUIRED)

add_library(cairn_client STATIC address.cpp client.cpp link.cpp mirror.cpp)
target_link_libraries(cairn_client PUBLIC cairn_proto PRIVATE $<BUILD_INTERFACE:Boost::headers> OpenSSL::SSL Threads::Threads)
cairn_kit_library(client)

add_library(cairn_load STATIC load/atlas.cpp load/bot.cpp load/load_test.cpp load/player.cpp load/understudy.cpp)
target_link_libraries(cairn_load PUBLIC cairn_client)
