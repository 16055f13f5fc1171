# howdah_add_plugin(<name> SOURCES <file>... [LIBRARIES <target>...])
# Builds lib/howdah/<name>.so. A plugin sees the API alone, and must link without the host.
function(howdah_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 PLUGIN "" "" "SOURCES;LIBRARIES")
    add_library(${name} MODULE ${PLUGIN_SOURCES})
    target_link_libraries(${name} PRIVATE Howdah::api ${PLUGIN_LIBRARIES})
    target_link_options(${name} PRIVATE LINKER:--no-undefined LINKER:--as-needed)
    set_target_properties(${name} PROPERTIES
        PREFIX ""
        CXX_VISIBILITY_PRESET hidden
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/howdah)
    install(TARGETS ${name} LIBRARY DESTINATION lib/howdah COMPONENT server)
endfunction()
