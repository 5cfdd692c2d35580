file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
dxlens_add_tests(ui_tests ${sources})
target_link_libraries(ui_tests PRIVATE dxlens::ui)
add_dependencies(ui_tests dxlens dxlens-window)
