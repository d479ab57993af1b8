# Every system call is here. A header declares what the rest of Warpdesk may use, and posix/ implements it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp posix/*.cpp)
warpdesk_library(os SOURCES ${sources} LINKS wd_base ${CMAKE_DL_LIBS})
