cmake_minimum_required(VERSION 3.21)
project(PleachExamples LANGUAGES C CXX)

find_package(Pleach REQUIRED COMPONENTS Qt)

add_executable(bracket bracket.c)
target_link_libraries(bracket PRIVATE Pleach::Static)

add_executable(qt_editor qt_editor.cpp)
target_link_libraries(qt_editor PRIVATE Pleach::Qt)
