warpdesk_library(formats LINKS wd_buffers wd_os)
target_link_libraries(wd_formats PRIVATE ${STB_LIBRARY})
set_source_files_properties(mat.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPDESK_MATIO_LIBRARY="${WARPDESK_MATIO_LIBRARY}" SKIP_PRECOMPILE_HEADERS ON)
