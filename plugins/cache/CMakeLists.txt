add_bundled_plugin(cache SOURCES cached_routine.cpp store.cpp)
