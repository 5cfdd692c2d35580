# What makes the three programs Windows programs, and their archive.
enable_language(RC)

set(programs dxlens dxlens-window dxlens-runner)
foreach(program ${programs})
  # Only the one to double-click has the icon.
  set(icon "")
  if(program STREQUAL dxlens-window)
    set(icon "GLFW_ICON ICON \"${CMAKE_CURRENT_LIST_DIR}/dxlens.ico\"")
  endif()
  configure_file(${CMAKE_CURRENT_LIST_DIR}/resources.rc.in ${program}.rc @ONLY)
  add_library(${program}-resources OBJECT ${PROJECT_BINARY_DIR}/${program}.rc)
  set_target_properties(${program}-resources PROPERTIES COMPILE_OPTIONS "")
  set_source_files_properties(${PROJECT_BINARY_DIR}/${program}.rc PROPERTIES
    OBJECT_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/dxlens.manifest;${CMAKE_CURRENT_LIST_DIR}/dxlens.ico")
  target_link_libraries(${program} PRIVATE ${program}-resources)
  if(MSVC)
    target_link_options(${program} PRIVATE /MANIFEST:NO /ENTRY:mainCRTStartup)
  endif()
endforeach()
set_target_properties(dxlens-window PROPERTIES WIN32_EXECUTABLE ON)

# The programs must start without vulkan-1.dll; see core/gpu/loader.h.
if(MSVC)
  target_link_options(dxlens_gpu INTERFACE /DELAYLOAD:vulkan-1.dll)
  target_link_libraries(dxlens_gpu INTERFACE delayimp)
else()
  target_link_options(dxlens_gpu INTERFACE LINKER:--delayload=vulkan-1.dll)
endif()

install(TARGETS ${programs} RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/dxlens DESTINATION share PATTERN *.desktop EXCLUDE)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/README.txt DESTINATION .)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/dxlens)
install(FILES third_party/NOTICES.md DESTINATION share/doc/dxlens/third_party)
install(DIRECTORY docs DESTINATION share/doc/dxlens PATTERN *.sh EXCLUDE)
if(DXLENS_WINDOWS_PREFIX)
  install(DIRECTORY ${DXLENS_WINDOWS_PREFIX}/libraries/licenses DESTINATION share/doc/dxlens)
  set(runtime x86_64-w64-mingw32/sysroot/usr/lib)
  string(CONFIGURE [[
    include("@PROJECT_SOURCE_DIR@/third_party/licenses.cmake")
    dxlens_install_licenses(DESTINATION "${CMAKE_INSTALL_PREFIX}/share/doc/dxlens/licenses"
      PREFIXES "@CMAKE_PREFIX_PATH@" "@DXLENS_WINDOWS_PREFIX@/mingw"
      FILES fonts/Ubuntu-R.ttf fonts/SourceCodePro-Regular.ttf include/nlohmann/json.hpp include/CLI/CLI.hpp
        include/spirv/unified1/spirv.hpp include/vulkan/vulkan_core.h include/vma/vk_mem_alloc.h
        @runtime@/libmingwex.a @runtime@/libwinpthread.a)
  ]] install_licenses @ONLY)
  install(CODE "${install_licenses}")
endif()

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME dxlens-${PROJECT_VERSION}-windows-x64)
include(CPack)
