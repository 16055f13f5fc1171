# These are on unless the INI file switches them off.
# Those without paths of their own are asked about a request in this order.
set(bundled events rest mcp sqlfiles agent cache limits validate retry openapi typescript metrics audit)
set(HOWDAH_BUNDLED_PLUGINS ${bundled} PARENT_SCOPE)

# plugin.cpp registers the plugin. Its other SOURCES are also the library <name>-objects, for unit tests.
# Each file to EMBED can be included as <file>.inc, which is a string literal.
function(add_bundled_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 PLUGIN "" "" "SOURCES;LIBRARIES;EMBED")
    foreach(file IN LISTS PLUGIN_EMBED)
        file(READ ${file} text)
        file(CONFIGURE OUTPUT ${file}.inc CONTENT "R\"howdah_text(@text@)howdah_text\"\n" @ONLY)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    endforeach()
    include_directories(${CMAKE_CURRENT_BINARY_DIR})
    if(PLUGIN_SOURCES)
        add_library(${name}-objects OBJECT ${PLUGIN_SOURCES})
        target_link_libraries(${name}-objects PUBLIC Howdah::api ${PLUGIN_LIBRARIES})
        set(PLUGIN_LIBRARIES ${name}-objects)
    endif()
    howdah_add_plugin(${name} SOURCES plugin.cpp LIBRARIES ${PLUGIN_LIBRARIES})
endfunction()

foreach(plugin IN LISTS bundled)
    add_subdirectory(${plugin})
endforeach()
