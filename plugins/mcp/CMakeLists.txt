howdah_add_plugin(mcp
    SOURCES era.cpp http_view.cpp message.cpp reply.cpp server.cpp tool.cpp tool_call.cpp)
