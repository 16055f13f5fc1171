add_bundled_plugin(events SOURCES board.cpp publisher.cpp roles.cpp streams.cpp)
