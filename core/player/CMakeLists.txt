warpdesk_library(player LINKS wd_launch wd_worker_client)
