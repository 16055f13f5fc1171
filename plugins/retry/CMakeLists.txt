add_bundled_plugin(retry SOURCES strategy.cpp)
