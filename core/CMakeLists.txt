# Each folder is a library that links only to those before it. warpdesk-worker needs no more than the first list.
foreach(folder base os expression ptx buffers device sim worker)
    add_subdirectory(${folder})
endforeach()
if(NOT WARPDESK_CLIENTS)
    return()
endif()
foreach(folder formats compiler source listing signature compiler/service launch project player export workbench
        tuning classroom)
    add_subdirectory(${folder})
endforeach()
