howdah_add_plugin(retry SOURCES strategy.cpp)
