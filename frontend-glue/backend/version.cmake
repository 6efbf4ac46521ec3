# Writes OUTPUT, a header with a hash of the backend's sources and of the headers of ABI that they include. Cached
# objects are valid for one such hash.
file(GLOB sources ${CMAKE_CURRENT_LIST_DIR}/*.cpp ${CMAKE_CURRENT_LIST_DIR}/*.h)
foreach(source ${sources})
  file(STRINGS ${source} headers REGEX "^#include <gort/")
  list(TRANSFORM headers REPLACE "^#include <(.*)>.*" "${ABI}/\\1")
  foreach(input ${source} ${headers})
    file(SHA1 ${input} hash)
    string(APPEND hashes ${hash})
  endforeach()
endforeach()
string(SHA1 version ${hashes})
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#define GORT_BACKEND_VERSION \"${version}\"\n")
