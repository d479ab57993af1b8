warpdesk_library(device LINKS wd_os wd_ptx)
add_subdirectory(cuda)
