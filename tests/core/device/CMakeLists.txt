# The differential harness calls both devices in its own process, so that it runs on a machine with only a driver.
add_library(wd_differential STATIC
    differential/probes.cpp differential/recording.cpp differential/runner.cpp differential/samples.cpp
    differential/warp_probes.cpp differential/copy_probes.cpp differential/texture_probes.cpp
    differential/warpgroup_probes.cpp)
target_link_libraries(wd_differential PUBLIC wd_sim wd_cuda)
target_include_directories(wd_differential PUBLIC .)
target_compile_options(wd_differential PRIVATE -O1)

add_executable(warpdesk-differential differential/main.cpp)
target_link_libraries(warpdesk-differential PRIVATE wd_differential)

target_link_libraries(test_access_history PRIVATE wd_sim)
target_link_libraries(test_instructions PRIVATE wd_differential)
foreach(target avx2 baseline)
    warpdesk_add_test(test_instructions_${target} test_instructions)
    set_tests_properties(test_instructions_${target} PROPERTIES ENVIRONMENT WARPDESK_SIMD=${target})
endforeach()

if(WIN32)
    return()
endif()

target_link_libraries(test_isolation PRIVATE wd_fuzz)
add_library(mock_driver SHARED mock_driver/driver.cpp)
target_compile_options(mock_driver PRIVATE ${WARPDESK_LOOSE_FUNCTION_TYPES})
set_target_properties(mock_driver PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mock_driver)
add_dependencies(test_driver_faults mock_driver)
