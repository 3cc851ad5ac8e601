find_package(PNG REQUIRED)

add_library(cairn_picture STATIC image.cpp isometric.cpp palette.cpp slice.cpp)
target_link_libraries(cairn_picture PUBLIC cairn_formats PRIVATE PNG::PNG)
