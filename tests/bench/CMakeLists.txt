add_executable(dxlens-bench EXCLUDE_FROM_ALL bench.cpp reference_device.cpp timing.cpp)
target_link_libraries(dxlens-bench PRIVATE dxlens_test_support dxlens::ui)
add_dependencies(dxlens-bench dxlens)
