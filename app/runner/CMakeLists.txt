add_executable(dxlens-runner main.cpp)
target_link_libraries(dxlens-runner PRIVATE dxlens::gpu Threads::Threads)
add_dependencies(dxlens dxlens-runner)
