# The SQL is kept as SQL, and compiled in as string literals.
foreach(name catalog describe_schema grants)
    file(READ ${name}.sql sql)
    file(CONFIGURE OUTPUT ${name}.sql.inc CONTENT "R\"howdah_sql(@sql@)howdah_sql\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.sql)
endforeach()

howdah_add_plugin(agent SOURCES built_ins.cpp imports.cpp install.cpp remote.cpp statement.cpp tool_catalog.cpp)
target_include_directories(agent-objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
