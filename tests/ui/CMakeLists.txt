file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(wd_ui_test_support STATIC ${support_sources})
target_link_libraries(wd_ui_test_support PUBLIC wd_test_support wd_ui_app)
target_precompile_headers(wd_ui_test_support PRIVATE "$<TARGET_PROPERTY:wd_ui_common,PRECOMPILE_HEADERS>"
    ../support/printing.h)

# It replaces functions of Qt 6.4, and is compiled in every build with that Qt, so that the linter sees it.
if(Qt6_VERSION VERSION_LESS 6.5)
    add_library(wd_qt_handoffs OBJECT qt_handoffs.cpp)
    target_link_libraries(wd_qt_handoffs PRIVATE Qt6::Core)
    if(WARPDESK_SANITIZERS STREQUAL thread)
        target_link_libraries(wd_ui_test_support INTERFACE $<TARGET_OBJECTS:wd_qt_handoffs>)
        add_dependencies(wd_ui_test_support wd_qt_handoffs)
    endif()
elseif(WARPDESK_SANITIZERS STREQUAL thread)
    message(FATAL_ERROR "The window's tests under TSan need Qt 6.4. Configure with -DWARPDESK_WINDOW=OFF.")
endif()

add_test(NAME ui_refuses_other_includes COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/ui/app
    -DALLOWED=app,common,shell -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
set_tests_properties(ui_refuses_other_includes PROPERTIES PASS_REGULAR_EXPRESSION "ui/files/first_files.h")

file(GLOB tests CONFIGURE_DEPENDS test_*.cpp)
foreach(source IN LISTS tests)
    warpdesk_test(${source} wd_ui_test_support)
    target_precompile_headers(${test_name} REUSE_FROM wd_ui_test_support)
endforeach()
add_dependencies(test_program mock_gpu)
