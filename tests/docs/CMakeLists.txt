# Python is the system's, as for `./dev lint`. Without it, ctest lists these tests as not run.
find_program(DXLENS_PYTHON python3)
add_test(NAME Manual.ShowsWhatTheProgramDoes
  COMMAND ${DXLENS_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_manual.py $<TARGET_FILE:dxlens>)
add_test(NAME Manual.MistakesAreNoticed
  COMMAND ${DXLENS_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_manual_test.py $<TARGET_FILE:dxlens>)
if(NOT DXLENS_PYTHON)
  message(WARNING "python3 was not found, so the manual's commands will not be tested")
  set_tests_properties(Manual.ShowsWhatTheProgramDoes Manual.MistakesAreNoticed PROPERTIES DISABLED ON)
endif()
