warpdesk_library(expression LINKS wd_base)
