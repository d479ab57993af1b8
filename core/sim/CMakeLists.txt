file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(wd_sim STATIC ${sources})
target_link_libraries(wd_sim PUBLIC wd_device wd_expression)
target_include_directories(wd_sim SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
# A lane function must round exactly as written, wrap as a GPU's integers do, and still vectorise.
target_compile_options(wd_sim PRIVATE
    -ffp-contract=off -fno-math-errno -fno-trapping-math -fwrapv -fno-strict-aliasing)
if(NOT WARPDESK_SANITIZERS)
    target_compile_options(wd_sim PRIVATE $<$<CONFIG:Release>:-O3>)
endif()
# Packing two scalars into one load stalls on the separate stores that wrote them, as most steps on an Affine would.
target_compile_options(wd_sim PRIVATE -fno-tree-slp-vectorize)
# These hold the inner loops, and GCC stops inlining once a unit has grown enough.
file(GLOB instructions isa/*.cpp)
set_source_files_properties(exec/simd.cpp memory/access.cpp ${instructions} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_precompile_headers(wd_sim PRIVATE "$<TARGET_PROPERTY:wd_base,PRECOMPILE_HEADERS>")
# A sanitizer's checks keep loops from being vectorised.
target_compile_options(wd_sim PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # Clang otherwise makes a u64 a double by a subtraction, which gives -0 for 0 when rounding down.
    set_source_files_properties(isa/conversions.cpp PROPERTIES
        COMPILE_OPTIONS -frounding-math SKIP_PRECOMPILE_HEADERS ON)
endif()
