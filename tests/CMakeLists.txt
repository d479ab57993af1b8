# Every test_*.cpp below this folder is a Qt Test program, built beside the three programs so that it finds them.
# A program whose name ends in _gpu needs an NVIDIA GPU.
add_compile_options(-O0)
if(WARPDESK_SANITIZERS)
    add_compile_definitions(WARPDESK_SANITIZED)
    set(timeout_seconds 1800)
else()
    set(timeout_seconds 600)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(wd_test_support STATIC ${support_sources})
target_link_libraries(wd_test_support PUBLIC wd_classroom wd_tuning Qt6::Test)
target_include_directories(wd_test_support PUBLIC .)
target_precompile_headers(wd_test_support PRIVATE "$<TARGET_PROPERTY:wd_base,PRECOMPILE_HEADERS>" support/printing.h)
set_source_files_properties(support/paths.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPDESK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKIP_PRECOMPILE_HEADERS ON)

# run-test reports a skip only for a program in which every test function was skipped.
function(warpdesk_add_test name program)
    add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/run-test $<TARGET_FILE:${program}> ${ARGN})
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QTEST_FUNCTION_TIMEOUT=${timeout_seconds}000"
        SKIP_RETURN_CODE 77 TIMEOUT ${timeout_seconds})
endfunction()

function(warpdesk_test source)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES AUTOMOC ON UNITY_BUILD OFF)
    target_link_libraries(${name} PRIVATE wd_test_support ${ARGN})
    add_dependencies(${name} warpdesk-cli warpdesk-worker)
    if(NOT name STREQUAL test_course)
        warpdesk_add_test(${name} ${name})
    endif()
    if(name MATCHES "_gpu$")
        set_tests_properties(${name} PROPERTIES LABELS gpu)
    endif()
    set(test_name ${name} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE core_tests CONFIGURE_DEPENDS app/test_*.cpp core/test_*.cpp fuzz/test_*.cpp)
list(FILTER core_tests EXCLUDE REGEX ${WARPDESK_OTHER_SYSTEMS_SOURCES})
if(WIN32)
    # These need a GPU, Linux's packages, its shell or its driver, or the fuzz targets.
    list(FILTER core_tests EXCLUDE REGEX "_gpu\\.cpp$|/test_(install|manual|driver_faults|process_capture|fuzz|isolation)\\.cpp$")
    # These build whole programs with nvcc and g++.
    list(FILTER core_tests EXCLUDE REGEX "/test_(program_build|program_run|host_bugs|libraries)\\.cpp$")
endif()
foreach(source IN LISTS core_tests)
    warpdesk_test(${source})
    target_precompile_headers(${test_name} REUSE_FROM wd_test_support)
endforeach()

# Each lesson is a test of its own, so that they run side by side.
target_link_libraries(test_course PRIVATE tomlplusplus::tomlplusplus)
warpdesk_add_test(test_course test_course listsWholeLessons)
file(GLOB lessons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/lessons/*/lesson.md)
list(TRANSFORM lessons REPLACE ".*/([^/]+)/lesson.md" "\\1")
foreach(lesson IN LISTS lessons)
    warpdesk_add_test(test_course.${lesson} test_course checksAnswers:${lesson})
endforeach()

find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
target_link_libraries(test_tuning PRIVATE wd_cuda)
target_link_libraries(test_round_trips PRIVATE ${RAPIDCHECK_LIBRARY})
add_subdirectory(core/device)
if(WIN32)
    target_link_libraries(test_toolchain_windows PRIVATE ws2_32)
    add_subdirectory(core/program)
    return()
endif()

# Labelled remote, which only `ctest --preset remote` runs: it needs an sshd and Slurm to be installed, and root.
add_executable(test_servers remote/test_servers.cpp)
set_target_properties(test_servers PROPERTIES AUTOMOC ON UNITY_BUILD OFF)
target_link_libraries(test_servers PRIVATE wd_test_support)
target_precompile_headers(test_servers REUSE_FROM wd_test_support)
add_dependencies(test_servers warpdesk-cli warpdesk-worker)
add_test(NAME test_servers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/remote/with-servers $<TARGET_FILE:test_servers>)
set_tests_properties(test_servers PROPERTIES LABELS remote SKIP_RETURN_CODE 77 TIMEOUT 600)

# Labelled windows, which only `ctest --preset windows` runs: it needs Wine, and `scripts/build-windows console`.
warpdesk_test(windows/test_under_wine.cpp)
target_precompile_headers(test_under_wine REUSE_FROM wd_test_support)
set_tests_properties(test_under_wine PROPERTIES LABELS windows)

if(WARPDESK_WINDOW)
    add_subdirectory(ui)
endif()
add_subdirectory(core/injection)
add_subdirectory(fuzz)
add_subdirectory(benchmarks)
