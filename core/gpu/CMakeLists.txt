file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(dxlens_gpu STATIC ${sources} ${PROJECT_SOURCE_DIR}/third_party/vulkan_memory_allocator.cpp)
add_library(dxlens::gpu ALIAS dxlens_gpu)
target_link_libraries(dxlens_gpu PUBLIC dxlens::core Vulkan::Vulkan PRIVATE SPIRV-Headers::SPIRV-Headers)
target_include_directories(dxlens_gpu SYSTEM PUBLIC ${DXLENS_VMA_INCLUDE_DIR})
target_precompile_headers(dxlens_gpu PRIVATE ${PROJECT_SOURCE_DIR}/third_party/precompiled.h)

# The programs find the fallback driver through this link, relative to themselves.
if(DXLENS_LAVAPIPE_PREFIX)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/dxlens)
  file(CREATE_LINK ${DXLENS_LAVAPIPE_PREFIX}/lib/libvulkan_lvp.so ${PROJECT_BINARY_DIR}/share/dxlens/lavapipe SYMBOLIC)
  # ./dev keeps the drivers for chips beside that prefix, from when they are first needed.
  cmake_path(REPLACE_FILENAME DXLENS_LAVAPIPE_PREFIX drivers OUTPUT_VARIABLE drivers)
  file(CREATE_LINK ${drivers} ${PROJECT_BINARY_DIR}/share/dxlens/drivers SYMBOLIC)
endif()
