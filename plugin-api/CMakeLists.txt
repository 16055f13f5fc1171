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
    src/json_string.cpp
    src/json_writer.cpp
    src/mailbox.cpp
    src/route.cpp
    src/routine.cpp
    src/schema.cpp
    src/settings.cpp
    src/text.cpp
    src/url.cpp)
add_library(Howdah::api ALIAS howdah-api)
set_target_properties(howdah-api PROPERTIES EXPORT_NAME api)
target_compile_features(howdah-api PUBLIC cxx_std_20)
target_include_directories(howdah-api PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_definitions(howdah-api PUBLIC HOWDAH_VERSION="${PROJECT_VERSION}")
# GCC 12 takes the recycled frames of Asio's coroutines for a mismatch.
target_compile_options(howdah-api PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)
# Whatever links the API is sanitized with it. The supervisor, which PostgreSQL loads, is not.
if(HOWDAH_SANITIZE)
    target_compile_options(howdah-api PUBLIC -fsanitize=${HOWDAH_SANITIZE} -fno-sanitize-recover=all -g1)
    # Clang 14 cannot compile a coroutine with that check, and GCC warns of each fence in Asio.
    target_compile_options(howdah-api PUBLIC $<IF:$<CXX_COMPILER_ID:Clang>,-fno-sanitize=function,-Wno-tsan>)
    target_link_options(howdah-api PUBLIC -fsanitize=${HOWDAH_SANITIZE})
endif()
target_link_libraries(howdah-api
    PUBLIC Boost::headers fmt::fmt Threads::Threads
    PRIVATE Boost::url OpenSSL::SSL Poco::NetSSL simdjson::simdjson)

include(cmake/HowdahPlugin.cmake)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(HowdahConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS howdah-api EXPORT HowdahTargets ARCHIVE DESTINATION lib COMPONENT sdk)
install(DIRECTORY include/howdah DESTINATION include COMPONENT sdk)
install(EXPORT HowdahTargets NAMESPACE Howdah:: DESTINATION lib/cmake/Howdah COMPONENT sdk)
install(FILES cmake/HowdahConfig.cmake cmake/HowdahPlugin.cmake ${CMAKE_CURRENT_BINARY_DIR}/HowdahConfigVersion.cmake
    DESTINATION lib/cmake/Howdah COMPONENT sdk)
