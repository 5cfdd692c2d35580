file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(dxlens-window ${sources})
target_link_libraries(dxlens-window PRIVATE dxlens::ui glfw)
target_precompile_headers(dxlens-window PRIVATE ${PROJECT_SOURCE_DIR}/third_party/precompiled.h)
