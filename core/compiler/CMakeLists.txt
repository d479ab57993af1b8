warpdesk_library(compiler LINKS wd_os wd_ptx)
warpdesk_embed(wd_compiler ${PROJECT_SOURCE_DIR}/resources/standins standInHeaders)
warpdesk_embed(wd_compiler ${PROJECT_SOURCE_DIR}/resources/wheels wheelLists)
