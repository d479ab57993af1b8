warpdesk_library(project LINKS wd_launch)
target_link_libraries(wd_project PRIVATE tomlplusplus::tomlplusplus)
