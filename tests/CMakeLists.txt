find_package(GTest REQUIRED)

# Each folder unit/PART/NAME becomes the executable bin/unit-PART-NAME.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*/*)
foreach(folder ${folders})
  file(GLOB sources CONFIGURE_DEPENDS unit/${folder}/*.cpp)
  if(folder MATCHES "^frontend/(.*)")
    set(library gort_${CMAKE_MATCH_1})
  else()
    set(library gort_runtime)
  endif()
  if(sources AND TARGET ${library})
    string(REPLACE "/" "-" name unit-${folder})
    add_executable(${name} ${sources})
    target_include_directories(${name} PRIVATE unit)
    target_link_libraries(${name} PRIVATE ${library} GTest::gtest_main)
  endif()
endforeach()

# For lit, which reads them in support/settings.py.
find_path(GORT_LLVM_TOOLS FileCheck HINTS /usr/lib/llvm-22/bin)
file(CONFIGURE OUTPUT paths.json CONTENT [[{
  "cc": "@CMAKE_C_COMPILER@",
  "cxx": "@CMAKE_CXX_COMPILER@",
  "cmake": "@CMAKE_COMMAND@",
  "cpack": "@CMAKE_CPACK_COMMAND@",
  "llvm_tools": "@GORT_LLVM_TOOLS@"
}
]] @ONLY)

option(GORT_FUZZ "Instrument the frontend and build the target fuzzers, in a build folder of its own" OFF)
if(GORT_FUZZ)
  add_subdirectory(fuzz)
endif()
