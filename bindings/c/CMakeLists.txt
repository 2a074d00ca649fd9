# Builds Pleach with Cargo, and installs it as a package for CMake and pkg-config.
cmake_minimum_required(VERSION 3.21)
cmake_path(SET repository NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../..")
file(STRINGS "${repository}/Cargo.toml" version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Pleach VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(target "${repository}/target")
if(DEFINED ENV{CARGO_TARGET_DIR})
    set(target "$ENV{CARGO_TARGET_DIR}")
endif()
set(built "${target}/release")
set(system_libraries "${built}/pleach_c-system-libraries.txt")

add_custom_target(pleach_c ALL
    COMMAND "${CARGO}" rustc --release --locked --package pleach-c --target-dir "${target}"
        -- "--print=native-static-libs=${system_libraries}"
    WORKING_DIRECTORY "${repository}" USES_TERMINAL VERBATIM)

if(MSVC)
    set(shared bin/pleach_c.dll)
    set(import lib/pleach_c.dll.lib)
    set(static lib/pleach_c.lib)
elseif(WIN32)
    set(shared bin/pleach_c.dll)
    set(import lib/libpleach_c.dll.a)
    set(static lib/libpleach_c.a)
else()
    set(shared lib/libpleach_c${CMAKE_SHARED_LIBRARY_SUFFIX})
    set(static lib/libpleach_c.a)
endif()
foreach(library IN ITEMS ${shared} ${import} ${static})
    cmake_path(GET library FILENAME name)
    cmake_path(GET library PARENT_PATH folder)
    install(FILES "${built}/${name}" DESTINATION ${folder})
endforeach()

install(DIRECTORY include/pleach DESTINATION include)
install(DIRECTORY qt/ DESTINATION share/pleach/qt)
install(FILES "${repository}/LICENSE-APACHE" "${repository}/LICENSE-MIT" DESTINATION share/pleach)

# Which system libraries the static one needs is known only after the build.
install(CODE "
    file(READ [[${system_libraries}]] system_libraries)
    string(STRIP \"\${system_libraries}\" system_libraries)
    foreach(setting IN ITEMS shared=${shared} import=${import} static=${static} version=${version})
        string(REGEX MATCH \"^([a-z]+)=(.*)\" _ \${setting})
        set(\${CMAKE_MATCH_1} \"\${CMAKE_MATCH_2}\")
    endforeach()
    foreach(file IN ITEMS PleachConfig.cmake pleach.pc)
        configure_file(\"${CMAKE_CURRENT_LIST_DIR}/cmake/\${file}.in\" \"${CMAKE_CURRENT_BINARY_DIR}/\${file}\" @ONLY)
    endforeach()")
write_basic_package_version_file(PleachConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/PleachConfig.cmake" "${CMAKE_CURRENT_BINARY_DIR}/PleachConfigVersion.cmake"
    DESTINATION lib/cmake/Pleach)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/pleach.pc" DESTINATION lib/pkgconfig)
