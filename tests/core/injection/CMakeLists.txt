add_library(mock_gpu SHARED mock_gpu.cpp)
target_link_libraries(mock_gpu PRIVATE wd_os cuda_headers)
target_compile_options(mock_gpu PRIVATE ${WARPDESK_LOOSE_FUNCTION_TYPES})
set_target_properties(mock_gpu PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mock_gpu)
add_custom_command(TARGET mock_gpu POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink libcuda.so.1 ${PROJECT_BINARY_DIR}/mock_gpu/libcupti.so.13)
add_dependencies(test_process_capture mock_gpu)
