# Set PG_CONFIG to build the supervisor for another PostgreSQL.
find_program(PG_CONFIG pg_config REQUIRED)
execute_process(COMMAND ${PG_CONFIG} --includedir-server OUTPUT_VARIABLE server_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS ${server_headers}/postmaster/bgworker.h)
    message(WARNING "The supervisor is not built, as ${server_headers} lacks PostgreSQL's server headers.")
    return()
endif()

execute_process(COMMAND ${PG_CONFIG} --version OUTPUT_VARIABLE server_version)
string(REGEX MATCH "[0-9]+" major ${server_version})
set(HOWDAH_SUPERVISOR_POSTGRESQL ${major} CACHE INTERNAL "The major version that the supervisor is built for")

add_library(howdah_supervisor MODULE child.c supervisor.c)
target_include_directories(howdah_supervisor SYSTEM PRIVATE ${server_headers})
# PostgreSQL's own printf has %m.
target_compile_options(howdah_supervisor PRIVATE -Wno-pedantic)
target_compile_definitions(howdah_supervisor PRIVATE _GNU_SOURCE)
set_target_properties(howdah_supervisor PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
install(TARGETS howdah_supervisor LIBRARY DESTINATION lib COMPONENT supervisor)
