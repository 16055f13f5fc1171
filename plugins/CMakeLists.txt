# These are on unless the INI file switches them off.
set(bundled rest mcp sqlfiles agent)
set(HOWDAH_BUNDLED_PLUGINS ${bundled} PARENT_SCOPE)

foreach(plugin IN LISTS bundled)
    add_subdirectory(${plugin})
    install(TARGETS ${plugin} LIBRARY DESTINATION lib/howdah)
endforeach()
