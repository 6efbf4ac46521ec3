# The gort executable, and the files that it finds beside itself.

set(GORT_GOROOT "$ENV{GOROOT}" CACHE PATH "The Go 1.26 whose library gort compiles when GOROOT names no other")
find_program(GORT_LLD ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# gort runs the linker itself, so it must know where the C compiler keeps the static C library.
function(gort_find_system_folder variable file)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${file} OUTPUT_VARIABLE path
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT IS_ABSOLUTE "${path}")
    message(FATAL_ERROR "${file} is missing; gort links against a static C library")
  endif()
  file(REAL_PATH ${path} path)
  cmake_path(GET path PARENT_PATH folder)
  set(${variable} ${folder} PARENT_SCOPE)
endfunction()
gort_find_system_folder(GORT_LIBC_FOLDER libc.a)
gort_find_system_folder(GORT_LIBGCC_FOLDER libgcc.a)
find_library(GORT_BOOST_CONTEXT libboost_context.a REQUIRED)
configure_file(driver/config.h.in driver/config.h @ONLY)
target_include_directories(gort_driver PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/driver)

add_executable(gort driver/main.cpp)
target_link_libraries(gort PRIVATE gort_driver)
target_link_options(gort PRIVATE LINKER:--build-id)
add_subdirectory(overlay/support)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gort)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/overlay ${PROJECT_BINARY_DIR}/share/gort/overlay SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_LIST_DIR}/gort-gdb.py ${PROJECT_BINARY_DIR}/share/gort/gort-gdb.py SYMBOLIC)
if(GORT_GOROOT)
  file(CREATE_LINK ${GORT_GOROOT} ${PROJECT_BINARY_DIR}/share/gort/go SYMBOLIC)
endif()

# All that it takes to compile and link a Go program, and all that is installed.
add_custom_target(toolchain DEPENDS gort gort_support gort_runtime gort_runtime_shared)
