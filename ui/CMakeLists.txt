# Everything that the window shows, without the window: it draws into any ImGui context, so tests need no display.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

add_library(dxlens_ui STATIC ${sources})
add_library(dxlens::ui ALIAS dxlens_ui)
target_link_libraries(dxlens_ui
  PUBLIC dxlens::core dxlens::image dxlens::gpu imgui::imgui
  PRIVATE Freetype::Freetype SPIRV-Tools Threads::Threads)
target_precompile_headers(dxlens_ui PRIVATE ${PROJECT_SOURCE_DIR}/third_party/precompiled.h)

# The build tree is laid out like an installation: programs in bin find their assets in ../share/dxlens.
set(share ${PROJECT_BINARY_DIR}/share/dxlens)
foreach(font Ubuntu-R Ubuntu-M SourceCodePro-Regular)
  find_file(DXLENS_FONT_${font} ${font}.ttf REQUIRED PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
    PATH_SUFFIXES fonts share/fonts share/fonts/truetype/ubuntu share/fonts/TTF)
  configure_file(${DXLENS_FONT_${font}} ${share}/fonts/${font}.ttf COPYONLY)
endforeach()
# The Help menu shows the manual.
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page ${pages} README.md CHANGELOG.md)
  configure_file(${PROJECT_SOURCE_DIR}/${page} ${PROJECT_BINARY_DIR}/share/doc/dxlens/${page} COPYONLY)
endforeach()
file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/assets ${PROJECT_SOURCE_DIR}/assets/*)
foreach(asset ${assets})
  configure_file(${PROJECT_SOURCE_DIR}/assets/${asset} ${share}/${asset} COPYONLY)
endforeach()
