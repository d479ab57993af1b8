add_library(wd_fuzz STATIC capture_targets.cpp kernel_targets.cpp mutations.cpp setup_targets.cpp targets.cpp
    tool_targets.cpp user_targets.cpp)
target_link_libraries(wd_fuzz PUBLIC wd_test_support wd_differential wd_worker_server)

target_link_libraries(test_fuzz PRIVATE wd_fuzz)

# It is compiled in every build, so that the linter sees it, and linked where there is libFuzzer.
add_library(wd_fuzzer OBJECT fuzzer.cpp)
target_link_libraries(wd_fuzzer PUBLIC wd_fuzz)
if(WARPDESK_SANITIZERS MATCHES fuzzer)
    add_executable(warpdesk-fuzz)
    target_link_libraries(warpdesk-fuzz PRIVATE wd_fuzzer)
    target_link_options(warpdesk-fuzz PRIVATE -fsanitize=fuzzer)
endif()
