file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_bundled_plugin(mcp SOURCES ${sources})
target_include_directories(mcp-objects PUBLIC .)
