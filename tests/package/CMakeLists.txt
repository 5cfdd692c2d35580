# A project of its own, which uses an installed dxlens. Each source but main.cpp includes one documented header, and
# no other, to do what docs/installing.md says that it offers.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES C CXX)

find_package(dxlens 0.1 REQUIRED)
add_executable(user main.cpp check.cpp diff.cpp driver.cpp input.cpp inspection.cpp shader.cpp translate.cpp)
target_link_libraries(user PRIVATE dxlens::core)
