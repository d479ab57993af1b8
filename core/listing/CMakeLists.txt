warpdesk_library(listing LINKS wd_compiler)
target_include_directories(wd_listing SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
warpdesk_embed(wd_listing ${PROJECT_SOURCE_DIR}/resources/glossary glossaryFiles)
# dtl has a mistake in a function that is never used, at which Clang 19 stops if it reads the body.
target_compile_options(wd_listing PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20>")
