find_library(PG_QUERY_LIBRARY pg_query REQUIRED)

add_bundled_plugin(sqlfiles
    SOURCES folder.cpp inference.cpp pg_query.cpp script.cpp
    LIBRARIES ${PG_QUERY_LIBRARY})
