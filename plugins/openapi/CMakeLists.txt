add_bundled_plugin(openapi
    SOURCES document.cpp operation.cpp
    EMBED explorer/index.html explorer/style.css explorer/api.js explorer/dom.js explorer/main.js)
