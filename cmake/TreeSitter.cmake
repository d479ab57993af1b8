# The parser of MATLAB. Distributions have no package of the grammar, so scripts/install fetches its C sources and those
# of the tree-sitter library.
find_path(WARPDESK_PARSER_SOURCES tree-sitter-matlab/src/parser.c REQUIRED NO_CMAKE_FIND_ROOT_PATH
    HINTS $ENV{XDG_DATA_HOME}/warpdesk/parsers $ENV{HOME}/.local/share/warpdesk/parsers
    DOC "The folder into which scripts/install unpacks resources/wheels/parsers.txt")
enable_language(C)
set(library ${WARPDESK_PARSER_SOURCES}/tree-sitter/tree_sitter/core/lib)
set(grammar ${WARPDESK_PARSER_SOURCES}/tree-sitter-matlab/src)
add_library(tree_sitter_matlab STATIC ${library}/src/lib.c ${grammar}/parser.c ${grammar}/scanner.c)
target_include_directories(tree_sitter_matlab SYSTEM PUBLIC ${library}/include PRIVATE ${library}/src)
target_compile_options(tree_sitter_matlab PRIVATE -w ${WARPDESK_LOOSE_FUNCTION_TYPES})
set_target_properties(tree_sitter_matlab PROPERTIES UNITY_BUILD OFF C_COMPILER_LAUNCHER "${CMAKE_CXX_COMPILER_LAUNCHER}")
