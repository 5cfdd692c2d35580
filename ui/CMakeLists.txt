# Everything that the window shows, without the window: it draws into any ImGui context, so tests need no display.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

add_library(dxlens_ui STATIC ${sources})
add_library(dxlens::ui ALIAS dxlens_ui)
target_link_libraries(dxlens_ui PUBLIC dxlens::core $<TARGET_NAME_IF_EXISTS:dxlens_gpu> imgui::imgui Threads::Threads)
target_precompile_headers(dxlens_ui PRIVATE ${PROJECT_SOURCE_DIR}/third_party/precompiled.h)
