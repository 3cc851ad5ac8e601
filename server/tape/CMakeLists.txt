add_library(cairn_tape STATIC baker.cpp players.cpp recorder.cpp replay.cpp studio.cpp tape.cpp)
target_link_libraries(cairn_tape PUBLIC cairn_store cairn_client)
