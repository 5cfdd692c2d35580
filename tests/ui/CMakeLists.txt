file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
dxlens_add_tests(ui_tests ${sources})
target_link_libraries(ui_tests PRIVATE dxlens::ui)
add_dependencies(ui_tests dxlens dxlens-window)

if(WIN32)
  return()  # tests/wine drives the real window
endif()
find_program(CHROMIUM NAMES chromium chromium-browser google-chrome)
if(CHROMIUM AND DXLENS_PYTHON)
  add_test(NAME LessonPage.PlaysInABrowser COMMAND ${DXLENS_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/lesson_page_test.py
    $<TARGET_FILE:dxlens> ${PROJECT_SOURCE_DIR}/assets/lessons ${CHROMIUM})
  set_tests_properties(LessonPage.PlaysInABrowser PROPERTIES TIMEOUT 300)
else()
  message(STATUS "The test of exported lessons is left out: it needs chromium and python3")
endif()

find_program(XVFB_RUN xvfb-run)
find_program(XDOTOOL xdotool)
if(XVFB_RUN AND XDOTOOL)
  add_test(NAME RealWindow.AnswersMouseAndKeyboard COMMAND
    ${XVFB_RUN} -a -s "-screen 0 1280x720x24" ${CMAKE_CURRENT_SOURCE_DIR}/real_window.sh $<TARGET_FILE:dxlens>)
  cmake_path(GET XDOTOOL PARENT_PATH xdotool_folder)
  set_tests_properties(RealWindow.AnswersMouseAndKeyboard PROPERTIES
    TIMEOUT 120 ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${xdotool_folder})
else()
  message(STATUS "The test of the real window is left out: it needs xvfb-run and xdotool")
endif()
