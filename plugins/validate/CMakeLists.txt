howdah_add_plugin(validate SOURCES rule.cpp LIBRARIES PkgConfig::re2)
