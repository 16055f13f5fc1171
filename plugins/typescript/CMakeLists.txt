add_bundled_plugin(typescript SOURCES client.cpp options.cpp types.cpp EMBED runtime.ts)
