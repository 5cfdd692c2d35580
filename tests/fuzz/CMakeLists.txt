set(harness mutate_binary.cpp mutate_text.cpp read_files.cpp run_shaders.cpp seeds.cpp targets.cpp)
target_sources(core_tests PRIVATE ${harness} replay_test.cpp)
target_sources(ui_tests PRIVATE mutate_text.cpp window_targets.cpp window_replay_test.cpp)

# Always compiled, so that it is always linted; linked only where the library is instrumented.
add_library(fuzzer_entry OBJECT fuzzer.cpp)
target_link_libraries(fuzzer_entry PRIVATE dxlens::core)
if(DXLENS_SANITIZE MATCHES "fuzzer")
  add_executable(dxlens-fuzz ${harness} window_targets.cpp)
  target_link_libraries(dxlens-fuzz PRIVATE fuzzer_entry dxlens::media dxlens::ui dxlens_test_support)
  target_link_options(dxlens-fuzz PRIVATE -fsanitize=fuzzer)
endif()
