# cmake -DFOLDER=PATH -DALLOWED=a,b -P CheckIncludes.cmake: fails where a file in FOLDER includes a header from a folder
# of ui/ that is not allowed.
cmake_minimum_required(VERSION 3.25)
string(REPLACE "," ";" allowed ${ALLOWED})
file(GLOB files ${FOLDER}/*.cpp ${FOLDER}/*.h)
foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^ *# *include *[\"<](ui|\\.\\.)/")
    foreach(include IN LISTS includes)
        string(REGEX MATCH "/([^/]+)/" match ${include})
        if(NOT CMAKE_MATCH_1 IN_LIST allowed)
            message(SEND_ERROR "${file} has ${include}, but may only include from these folders of ui/: ${ALLOWED}")
        endif()
    endforeach()
endforeach()
