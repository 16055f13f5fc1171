add_bundled_plugin(mcp SOURCES
    batch.cpp completion.cpp content.cpp dialogue.cpp era.cpp http_view.cpp hub.cpp invocation.cpp keywords.cpp lines.cpp message.cpp
    offer.cpp prompt.cpp questions.cpp reply.cpp reporter.cpp resource.cpp server.cpp server_calls.cpp
    server_streams.cpp session_id.cpp stdio.cpp tool.cpp tool_result.cpp uri_template.cpp)
