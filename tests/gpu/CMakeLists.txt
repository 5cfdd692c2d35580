file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
dxlens_add_tests(gpu_tests ${sources})
target_link_libraries(gpu_tests PRIVATE dxlens::gpu dxlens::image SPIRV-Tools)
add_dependencies(gpu_tests dxlens)

# The loader does not look for layers in its own prefix.
find_path(DXLENS_LAYER_FOLDER VkLayer_khronos_validation.json PATH_SUFFIXES share/vulkan/explicit_layer.d)
if(DXLENS_LAYER_FOLDER)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/layers.cmake
    "if(gpu_tests_TESTS)\n"
    "  set_tests_properties(\${gpu_tests_TESTS} PROPERTIES ENVIRONMENT [[VK_ADD_LAYER_PATH=${DXLENS_LAYER_FOLDER}]])\n"
    "endif()\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/layers.cmake)
endif()
