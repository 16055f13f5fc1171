howdah_add_plugin(rest
    SOURCES arguments.cpp header_template.cpp route.cpp router.cpp url.cpp view.cpp
    LIBRARIES Boost::url)
