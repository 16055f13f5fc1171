# These are on unless the INI file switches them off.
# Those without paths of their own are asked about a request in this order.
set(bundled events rest mcp sqlfiles agent cache limits validate retry)
set(HOWDAH_BUNDLED_PLUGINS ${bundled} PARENT_SCOPE)

foreach(plugin IN LISTS bundled)
    add_subdirectory(${plugin})
    install(TARGETS ${plugin} LIBRARY DESTINATION lib/howdah)
endforeach()
