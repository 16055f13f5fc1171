find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${sources})
target_include_directories(unit-tests PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(unit-tests PRIVATE howdah-host GTest::gtest_main)
foreach(plugin IN LISTS HOWDAH_BUNDLED_PLUGINS)
    target_link_libraries(unit-tests PRIVATE $<TARGET_NAME_IF_EXISTS:${plugin}-objects>)
endforeach()
add_test(NAME unit COMMAND unit-tests)

# Libraries for the black-box tests to load.
function(add_test_plugin name source)
    add_library(test-${name} MODULE plugins/${source})
    target_link_libraries(test-${name} PRIVATE Howdah::api)
    target_compile_definitions(test-${name} PRIVATE ${ARGN})
    set_target_properties(test-${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY plugins)
endfunction()

add_test_plugin(shout shout.cpp)
add_test_plugin(throwing throwing.cpp)
add_test_plugin(no-plugin mismatched.cpp)
add_test_plugin(other-api mismatched.cpp API=999 BOOST=BOOST_VERSION)
add_test_plugin(other-boost mismatched.cpp API=howdah::apiVersion BOOST=107400)

# The black-box tests build the example against an installed SDK. This is for the compiler's warnings and clang-tidy.
add_library(example-plugin OBJECT ../examples/plugin/date_test.cpp ../examples/plugin/plugin.cpp)
target_link_libraries(example-plugin PRIVATE Howdah::api)

# scripts/fuzz links these with Clang. This, too, is for clang-tidy.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz-targets OBJECT EXCLUDE_FROM_ALL ${fuzzers})
target_include_directories(fuzz-targets PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
target_link_libraries(fuzz-targets PRIVATE howdah-host mcp-objects)
