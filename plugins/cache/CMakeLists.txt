howdah_add_plugin(cache SOURCES cached_routine.cpp store.cpp)
