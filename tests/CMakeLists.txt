include(GoogleTest)

# Optimizing the tests' own code would take longer than running them does.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT MSVC)
  add_compile_options(-O0)
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(dxlens_test_support STATIC ${support})
target_link_libraries(dxlens_test_support PUBLIC dxlens::core GTest::gmock GTest::gtest_main)
file(RELATIVE_PATH source_from_programs ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${PROJECT_SOURCE_DIR})
set_source_files_properties(support/data.cpp PROPERTIES
  COMPILE_DEFINITIONS DXLENS_SOURCE_FROM_PROGRAMS="${source_from_programs}")

add_executable(mock_tool support/mock/main.cpp)
target_link_libraries(mock_tool PRIVATE dxlens::core)

function(dxlens_add_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE dxlens_test_support)
  add_dependencies(${name} mock_tool)
  target_precompile_headers(${name} PRIVATE ${PROJECT_SOURCE_DIR}/third_party/precompiled.h <gmock/gmock.h>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${name})
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(support|ui|gpu|on_chips|fuzz|bench|data|package|engine)/")
dxlens_add_tests(core_tests ${sources})
add_dependencies(core_tests dxlens)

add_subdirectory(bench)
if(NOT WIN32)
  add_subdirectory(docs)
endif()
add_subdirectory(engine)
if(NOT DXLENS_WINDOWS_PREFIX)  # which has neither SPIR-V's validator nor Vulkan's
  add_subdirectory(gpu)
endif()
add_subdirectory(ui)
add_subdirectory(fuzz)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(on_chips)
endif()

if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT WIN32)
  add_test(NAME Package.WorksAfterBeingMoved COMMAND ${CMAKE_COMMAND}
    -DBUILD=${PROJECT_BINARY_DIR} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/package -DGENERATOR=${CMAKE_GENERATOR}
    -DCC=${CMAKE_C_COMPILER} -DCXX=${CMAKE_CXX_COMPILER} "-DDEPENDENCIES=${CMAKE_PREFIX_PATH}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/package/test.cmake)
endif()
