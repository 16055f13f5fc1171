howdah_add_plugin(limits SOURCES ledger.cpp policy.cpp)
