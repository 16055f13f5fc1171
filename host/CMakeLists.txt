add_subdirectory(supervisor)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")

add_library(howdah-host STATIC ${sources})
target_include_directories(howdah-host PUBLIC src)
target_link_libraries(howdah-host PUBLIC
    Howdah::api Boost::filesystem OpenSSL::SSL Poco::JSON Poco::Net Poco::Util PostgreSQL::PostgreSQL spdlog::spdlog PkgConfig::zstd ZLIB::ZLIB
    crypt ${CMAKE_DL_LIBS})
set_property(SOURCE src/http/compression.cpp PROPERTY COMPILE_DEFINITIONS ZLIB_CONST)
list(JOIN HOWDAH_BUNDLED_PLUGINS " " bundled)
set_property(SOURCE src/plugins/loading.cpp PROPERTY COMPILE_DEFINITIONS HOWDAH_BUNDLED_PLUGINS="${bundled}")

add_executable(howdah src/app/main.cpp)
target_link_libraries(howdah PRIVATE howdah-host)
# It replaces malloc, which saves a sixth of a tool call's CPU. A sanitizer brings its own.
if(NOT HOWDAH_SANITIZE)
    find_library(mimalloc mimalloc REQUIRED)
    target_link_libraries(howdah PRIVATE -Wl,--no-as-needed ${mimalloc} -Wl,--as-needed)
endif()
# Asio keeps thread-local state in its headers. Exporting the host's copy makes the plugins use it too.
set_target_properties(howdah PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
install(TARGETS howdah RUNTIME DESTINATION bin COMPONENT server)
