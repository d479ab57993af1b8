file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(wd_base STATIC ${sources})
target_include_directories(wd_base PUBLIC ${PROJECT_SOURCE_DIR}/core)
target_include_directories(wd_base SYSTEM PUBLIC ${FMT_INCLUDE_DIR})
target_link_libraries(wd_base PUBLIC tl::expected cereal::cereal Threads::Threads)
target_compile_definitions(wd_base PUBLIC WARPDESK_VERSION="${PROJECT_VERSION}")
target_precompile_headers(wd_base PRIVATE
    <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional> <ranges> <set> <span>
    <string> <unordered_map> <variant> <vector> <fmt/core.h> <tl/expected.hpp>)
set_source_files_properties(fmt_library.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
