add_bundled_plugin(events SOURCES board.cpp publisher.cpp sse_lines.cpp streams.cpp)
