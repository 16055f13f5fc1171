add_bundled_plugin(validate SOURCES rule.cpp LIBRARIES PkgConfig::re2)
