add_bundled_plugin(audit)
