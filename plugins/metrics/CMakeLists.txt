add_bundled_plugin(metrics SOURCES call_statistics.cpp)
