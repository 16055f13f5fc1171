cmake_minimum_required(VERSION 3.25)
project(HowdahSunset LANGUAGES C CXX)

find_package(Howdah 0.1 REQUIRED)
howdah_add_plugin(sunset SOURCES plugin.cpp)

enable_testing()
add_executable(date-test date_test.cpp)
target_link_libraries(date-test PRIVATE Howdah::api)
add_test(NAME date COMMAND date-test)
