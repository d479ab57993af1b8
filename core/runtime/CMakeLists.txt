# The library that a program loads in place of NVIDIA's runtime, driver, cuBLAS and cuRAND.
if(WARPDESK_SANITIZERS MATCHES "address|thread")
    # ASan and TSan cannot join a program that was built without them, so this library has only GCC's UBSan.
    include(ExternalProject)
    ExternalProject_Add(warpdesk-runtime SOURCE_DIR ${PROJECT_SOURCE_DIR} BUILD_ALWAYS ON
        CMAKE_ARGS -DCMAKE_CXX_COMPILER=g++ -DWARPDESK_SANITIZERS=undefined -DWARPDESK_WINDOW=OFF
        BUILD_COMMAND ${CMAKE_COMMAND} --build . --target warpdesk-runtime
        INSTALL_COMMAND ${CMAKE_COMMAND} -E copy_directory lib ${PROJECT_BINARY_DIR}/lib)
    install(FILES ${PROJECT_BINARY_DIR}/lib/libwarpdesk-runtime.so DESTINATION lib/warpdesk)
    return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB library_sources CONFIGURE_DEPENDS cublas/*.cpp curand/*.cpp)
list(REMOVE_ITEM sources ${library_sources})

add_library(warpdesk-libraries OBJECT ${library_sources})
target_link_libraries(warpdesk-libraries PRIVATE wd_device cuda_headers Eigen3::Eigen)
# The fetched compiler has no cublas_v2.h, so ours serves with every toolkit.
target_include_directories(warpdesk-libraries SYSTEM BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/resources/program_headers)
# Eigen is of no use unoptimised.
set_source_files_properties(cublas/routines.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)

add_library(warpdesk-calls OBJECT ${sources})
target_link_libraries(warpdesk-calls PRIVATE wd_device cuda_headers)
target_precompile_headers(warpdesk-calls REUSE_FROM wd_base)

add_library(warpdesk-runtime SHARED)
target_link_libraries(warpdesk-runtime PRIVATE wd_device wd_os_hooks cuda_headers warpdesk-calls warpdesk-libraries)

if(WIN32)
    warpdesk_add_api_stubs(warpdesk-runtime
        $<TARGET_OBJECTS:warpdesk-calls> $<TARGET_OBJECTS:warpdesk-libraries> $<TARGET_FILE:wd_os_hooks>)
    # The DLL needs none of MinGW's, whose names a user's program may use for other versions.
    target_link_options(warpdesk-runtime PRIVATE -static)
    set_target_properties(warpdesk-runtime PROPERTIES PREFIX "")
    # LLVM writes an import library in the format of Microsoft's own, which MinGW's tools do not.
    find_program(WARPDESK_DLLTOOL llvm-dlltool REQUIRED)
    set(import_library ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/warpdesk-runtime.lib)
    add_custom_command(TARGET warpdesk-runtime POST_BUILD BYPRODUCTS ${import_library} VERBATIM
        COMMAND ${WARPDESK_DLLTOOL} -m i386:x86-64 -d ${CMAKE_CURRENT_BINARY_DIR}/imports.def -l ${import_library})
    return()
endif()

warpdesk_add_api_stubs(warpdesk-runtime)
# With no name of its own, the library is recorded in a program by its whole path.
set_target_properties(warpdesk-runtime PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib NO_SONAME ON LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(warpdesk-runtime PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,defs LINKER:-z,nodelete)
install(TARGETS warpdesk-runtime LIBRARY DESTINATION lib/warpdesk)
