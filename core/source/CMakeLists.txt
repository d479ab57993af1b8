warpdesk_library(source LINKS wd_compiler)
target_link_libraries(wd_source PRIVATE libclang)
warpdesk_embed(wd_source ${PROJECT_SOURCE_DIR}/resources/libclang libclangHeaders)
