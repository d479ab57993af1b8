warpdesk_library(worker_server SOURCES buffer_store.cpp context_pool.cpp server.cpp LINKS wd_buffers wd_sim wd_cuda)
if(WARPDESK_CLIENTS)
    warpdesk_library(worker_client SOURCES client.cpp remote.cpp remote_settings.cpp
        LINKS wd_buffers wd_device)
    target_link_libraries(wd_worker_client PRIVATE tomlplusplus::tomlplusplus)
endif()
