file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(dxlens_media STATIC ${sources})
add_library(dxlens::media ALIAS dxlens_media)
target_link_libraries(dxlens_media PUBLIC dxlens::core
  PRIVATE PNG::PNG libjpeg-turbo::turbojpeg OpenEXR::OpenEXRCore tinyobjloader::tinyobjloader)
