cmake_minimum_required(VERSION 3.25)
project(dxlens VERSION 0.1.0 DESCRIPTION "An inspector for Direct3D 12 shaders" LANGUAGES C CXX)

option(DXLENS_BUILD_TESTS "Build the tests" ON)
set(DXLENS_SANITIZE "" CACHE STRING "The value of -fsanitize=, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(third_party/dependencies.cmake)

if(NOT MSVC)
  # Designated initializers leave out the members whose default is right.
  add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Vulkan drivers load their own LLVM, and crash on any symbol that we export from ours.
  add_link_options(LINKER:--exclude-libs,ALL LINKER:--as-needed LINKER:--gc-sections)
endif()
if(DXLENS_SANITIZE)
  add_compile_options(-fsanitize=${DXLENS_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${DXLENS_SANITIZE})
endif()

if(DXLENS_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(core)
add_subdirectory(core/gpu)
add_subdirectory(ui)
add_subdirectory(app)
if(DXLENS_BUILD_TESTS)
  add_subdirectory(tests)
endif()
