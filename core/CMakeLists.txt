file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/core/(gpu|image|media)/")

add_library(dxlens_core STATIC ${sources})
add_library(dxlens::core ALIAS dxlens_core)
target_include_directories(dxlens_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(dxlens_core SYSTEM PUBLIC "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>")
target_compile_features(dxlens_core PUBLIC cxx_std_20)
target_link_libraries(dxlens_core
  PUBLIC ${DXLENS_LLVM_LIBRARIES} nlohmann_json::nlohmann_json
  PRIVATE $<BUILD_INTERFACE:SPIRV-Headers::SPIRV-Headers>)
target_precompile_headers(dxlens_core PRIVATE ${PROJECT_SOURCE_DIR}/third_party/precompiled.h)
