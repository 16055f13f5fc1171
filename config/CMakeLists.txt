install(FILES howdah.ini DESTINATION share/howdah COMPONENT server)
install(FILES howdah.service DESTINATION lib/systemd/system COMPONENT server)
install(FILES howdah.1 DESTINATION share/man/man1 COMPONENT server)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/howdah COMPONENT server)
install(DIRECTORY ../docs DESTINATION share/doc/howdah COMPONENT server)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Howdah project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "REST endpoints and MCP tools from annotated PostgreSQL routines")
set(CPACK_PACKAGE_DIRECTORY ${CMAKE_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(same_server "howdah (= ${PROJECT_VERSION})")

set(CPACK_DEBIAN_SERVER_PACKAGE_NAME howdah)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "The server, with its bundled plugins.")
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS "adduser, ca-certificates")
file(GLOB CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA debian/*)

set(CPACK_DEBIAN_SUPERVISOR_PACKAGE_NAME howdah-supervisor)
set(CPACK_DEBIAN_SUPERVISOR_DESCRIPTION "A background worker that runs Howdah under PostgreSQL.")
set(CPACK_DEBIAN_SUPERVISOR_PACKAGE_DEPENDS "${same_server}, postgresql-${HOWDAH_SUPERVISOR_POSTGRESQL}")

set(CPACK_DEBIAN_SDK_PACKAGE_NAME howdah-sdk)
set(CPACK_DEBIAN_SDK_DESCRIPTION "The headers, library and CMake package for building a plugin.")
set(boost libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev libboost-url${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev)
string(JOIN ", " CPACK_DEBIAN_SDK_PACKAGE_DEPENDS
    ${same_server} ${boost} cmake g++ libfmt-dev libpoco-dev libsimdjson-dev libssl-dev make)

include(CPack)
