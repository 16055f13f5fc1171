add_library(howdah-api STATIC
    src/annotation.cpp
    src/async.cpp
    src/caller.cpp
    src/crypto.cpp
    src/error.cpp
    src/event_stream.cpp
    src/fetch.cpp
    src/http.cpp
    src/json_reader.cpp
    src/json_writer.cpp
    src/mailbox.cpp
    src/route.cpp
    src/routine.cpp
    src/schema.cpp
    src/settings.cpp
    src/text.cpp
    src/url.cpp)
add_library(Howdah::api ALIAS howdah-api)
target_include_directories(howdah-api PUBLIC include)
target_compile_definitions(howdah-api PUBLIC HOWDAH_VERSION="${PROJECT_VERSION}")
# GCC 12 takes the recycled frames of Asio's coroutines for a mismatch.
target_compile_options(howdah-api PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)
target_link_libraries(howdah-api
    PUBLIC Boost::headers fmt::fmt Threads::Threads
    PRIVATE Boost::url OpenSSL::SSL Poco::NetSSL simdjson::simdjson)

# Builds lib/howdah/<name>.so. A plugin sees its own folder and the API, and must link without the host.
# Its code is also the object library <name>-objects, for unit tests.
function(howdah_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 PLUGIN "" "" "SOURCES;LIBRARIES")
    add_library(${name}-objects OBJECT ${PLUGIN_SOURCES})
    target_link_libraries(${name}-objects PUBLIC Howdah::api ${PLUGIN_LIBRARIES})
    add_library(${name} MODULE plugin.cpp)
    target_link_libraries(${name} PRIVATE ${name}-objects)
    target_link_options(${name} PRIVATE LINKER:--no-undefined)
    set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/howdah)
endfunction()
