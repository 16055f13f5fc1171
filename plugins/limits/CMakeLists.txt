add_bundled_plugin(limits SOURCES ledger.cpp policy.cpp)
