# Only the parsers are compiled, as the whole host would take minutes more.
set(host ${PROJECT_SOURCE_DIR}/host/src)
set(plugins ${PROJECT_SOURCE_DIR}/plugins)
file(GLOB rules CONFIGURE_DEPENDS ${host}/comments/*.cpp)
add_library(parsers STATIC ${rules}
    ${host}/auth/credentials.cpp ${host}/auth/key.cpp ${host}/auth/passwords.cpp ${host}/auth/token.cpp ${host}/auth/verdict.cpp
    ${host}/call/binder.cpp ${host}/config/ini_settings.cpp ${host}/http/request_parser.cpp
    ${host}/values/to_json.cpp ${host}/values/to_literal.cpp ${host}/values/utc.cpp
    ${plugins}/mcp/protocol/era.cpp ${plugins}/mcp/protocol/message.cpp ${plugins}/mcp/protocol/reply.cpp
    ${plugins}/mcp/protocol/session_id.cpp ${plugins}/mcp/offers/uri_template.cpp
    ${plugins}/rest/arguments.cpp ${plugins}/sqlfiles/pg_query.cpp ${plugins}/sqlfiles/script.cpp)
target_include_directories(parsers PUBLIC ${host} ${plugins} ${plugins}/mcp ${PostgreSQL_INCLUDE_DIRS})
target_link_libraries(parsers PUBLIC Howdah::api OpenSSL::SSL Poco::Net Poco::Util ${PG_QUERY_LIBRARY} crypt)

# Tracing each comparison of an edit distance would take most of the comment target's time.
set_property(SOURCE ${PROJECT_SOURCE_DIR}/plugin-api/src/text.cpp TARGET_DIRECTORY howdah-api
    PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)

add_custom_target(fuzzers)
foreach(name binding comment literal message request script)
    add_executable(fuzz-${name} ${name}.cpp)
    target_link_libraries(fuzz-${name} PRIVATE parsers -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz-${name})
endforeach()
