# A stand-in for an engine, which captures its pipelines through sdk/dxlens_capture.h. It needs the DirectX headers
# (Debian: directx-headers-dev), and without them the tests that run it are skipped.
find_path(DXLENS_DIRECTX_HEADERS directx/d3d12.h PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH)
if(NOT DXLENS_DIRECTX_HEADERS OR CMAKE_CROSSCOMPILING)
  return()
endif()

# Only these folders are taken, since the system's other headers would hide those of the compiler's own C library.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/include)
foreach(folder directx wsl)
  if(EXISTS ${DXLENS_DIRECTX_HEADERS}/${folder})
    file(COPY ${DXLENS_DIRECTX_HEADERS}/${folder} DESTINATION ${headers})
  endif()
endforeach()

add_executable(dxlens-test-engine engine.cpp)
set_target_properties(dxlens-test-engine PROPERTIES CXX_STANDARD 17)
target_include_directories(dxlens-test-engine PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(dxlens-test-engine SYSTEM PRIVATE ${headers} ${headers}/directx)
if(NOT WIN32)
  target_include_directories(dxlens-test-engine SYSTEM PRIVATE ${headers}/wsl/stubs)
endif()
add_dependencies(core_tests dxlens-test-engine)
