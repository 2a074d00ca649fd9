cmake_minimum_required(VERSION 3.21)
project(PleachTests LANGUAGES C CXX)
enable_testing()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Werror -Wno-missing-field-initializers)

find_package(Pleach REQUIRED COMPONENTS Qt)
find_package(PkgConfig REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
pkg_check_modules(pleach REQUIRED IMPORTED_TARGET pleach)
pkg_check_modules(drivers REQUIRED IMPORTED_TARGET egl opengl vulkan)
cmake_path(SET repository NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../..")

# The blocks of C and of C++ on the manual's page are each one program.
set(page "${repository}/docs/languages/c.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
foreach(language IN ITEMS c cpp)
    execute_process(COMMAND sed -n "/^```${language}$/,/^```/{/^```/!p}" "${page}"
        OUTPUT_FILE "manual.${language}" WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
endforeach()
file(COPY "${repository}/tests/models/stand.step" DESTINATION .)

function(sanitized_test name source)
    add_executable(${name} ${source})
    target_compile_options(${name} PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${name} PRIVATE -fsanitize=address,undefined)
    target_link_libraries(${name} PRIVATE ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
endfunction()
sanitized_test(documents documents.c PkgConfig::pleach m)
sanitized_test(bad_use bad_use.c Pleach::Pleach m)
sanitized_test(wrapper wrapper.cpp Pleach::Pleach)
sanitized_test(manual_c "${CMAKE_CURRENT_BINARY_DIR}/manual.c" Pleach::Pleach)
sanitized_test(hosts hosts.c Pleach::Pleach PkgConfig::drivers m)
# Mesa's own leaks cannot be told from others once it is unloaded. The test counts Pleach's objects instead.
set_tests_properties(hosts PROPERTIES ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0")

add_executable(manual_cpp "${CMAKE_CURRENT_BINARY_DIR}/manual.cpp")
target_link_libraries(manual_cpp PRIVATE Pleach::Qt)
add_test(NAME manual_cpp COMMAND manual_cpp)

add_executable(qt qt.cpp)
target_link_libraries(qt PRIVATE Pleach::Qt Qt6::Test)
add_test(NAME qt COMMAND qt)

add_executable(relay relay.cpp)
target_link_libraries(relay PRIVATE Pleach::Pleach)

add_subdirectory(../examples examples)
add_test(NAME bracket COMMAND bracket)
set_tests_properties(bracket PROPERTIES PASS_REGULAR_EXPRESSION "face 14 of /Gusset\\[2\\]" FAIL_REGULAR_EXPRESSION "bracket: ")
