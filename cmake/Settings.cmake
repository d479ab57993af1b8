# Compiler and linker settings for every target.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
# Assertions stay in a release: they are cheap, and a broken invariant must not become a wrong result. Only the
# simulator gains from -O3, and asks for it itself.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# A newer compiler's warnings must not stop a user's build. scripts/lint, and so CI, turns this on.
option(CMAKE_COMPILE_WARNING_AS_ERROR "Fail on the compiler's warnings" OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Compiling a target's files together shortens a clean build, so their private names must differ. The debug preset
# compiles each alone, which is quicker after an edit and finds a missing #include.
option(CMAKE_UNITY_BUILD "Compile several files at a time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

# Members left out of a designated initialiser take their defaults, by intent.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor>
    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC 12 raises both inside std::string and std::optional on correct code (its bugs 105329 and 80635).
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
if(WIN32)
    add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX WIN32_LEAN_AND_MEAN SPNG_STATIC)
    # MinGW's atomic wait can miss its notification, and semaphores and stop callbacks would rest on it.
    add_compile_definitions(_GLIBCXX_USE_POSIX_SEMAPHORE)
    # GCC cannot align the stack for AVX on Windows (its bug 54412), so no move may count on that.
    add_compile_options(-Wa,-mbig-obj,-muse-unaligned-vector-move)
    # Each thread gets the stack that it has on Linux, on which the limits of nesting rest.
    add_link_options(LINKER:--stack,0x800000)
else()
    # A program then loads only the libraries that it calls: the window never loads libclang.
    add_link_options(LINKER:--as-needed)
endif()

if(WARPDESK_SANITIZERS)
    # Line tables are enough for a report, and far quicker to write than all debug information.
    set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -D_GLIBCXX_ASSERTIONS")
    add_compile_options(-fsanitize=${WARPDESK_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${WARPDESK_SANITIZERS})
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # It finds one inside GCC 12's std::stable_sort.
    add_compile_options(-Wno-deprecated-declarations)
endif()
if(WARPDESK_SANITIZERS MATCHES undefined AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # A library with this option may be called through a pointer whose type is only compatible with its function's.
    set(WARPDESK_LOOSE_FUNCTION_TYPES -fno-sanitize=function)
endif()

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()
