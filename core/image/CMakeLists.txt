file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(dxlens_image STATIC ${sources})
add_library(dxlens::image ALIAS dxlens_image)
target_link_libraries(dxlens_image PUBLIC dxlens::core PRIVATE PNG::PNG)
