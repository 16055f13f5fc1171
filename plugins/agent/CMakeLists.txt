add_bundled_plugin(agent
    SOURCES built_ins.cpp imports.cpp install.cpp remote.cpp statement.cpp tool_catalog.cpp
    EMBED catalog.sql describe_schema.sql grants.sql)
