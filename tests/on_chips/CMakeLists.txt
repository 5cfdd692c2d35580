# These need Mesa's drivers, so ctest leaves them out: `./dev chips` fetches the drivers and runs them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(chip_tests ${sources})
target_link_libraries(chip_tests PRIVATE dxlens_test_support)
add_dependencies(chip_tests dxlens)
