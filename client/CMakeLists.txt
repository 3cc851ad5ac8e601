add_library(cairn_client STATIC address.cpp bot.cpp client.cpp load_test.cpp mirror.cpp)
target_link_libraries(cairn_client PUBLIC cairn_proto PRIVATE Boost::headers Threads::Threads)
