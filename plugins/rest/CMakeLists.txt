add_bundled_plugin(rest SOURCES arguments.cpp header_template.cpp route.cpp router.cpp view.cpp)
