# A project of its own, which uses an installed dxlens.
cmake_minimum_required(VERSION 3.25)
project(rows LANGUAGES C CXX)

find_package(dxlens 0.1 REQUIRED)
add_executable(rows rows.cpp)
target_link_libraries(rows PRIVATE dxlens::core)
