# The command line links neither Vulkan nor the window's libraries, which would double its start-up time.
# It hands that work to dxlens-window and dxlens-runner, which sit beside it.
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(dxlens main.cpp ${sources})
target_link_libraries(dxlens PRIVATE dxlens::image CLI11::CLI11)
target_precompile_headers(dxlens PRIVATE ${PROJECT_SOURCE_DIR}/third_party/precompiled.h)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS DXLENS_VERSION="${PROJECT_VERSION}")

add_subdirectory(runner)
add_subdirectory(window)
