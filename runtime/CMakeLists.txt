set(GORT_SANITIZE "" CACHE STRING "Build the runtime and its tests with a sanitizer: address (with undefined) or thread")

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS context)

# Compiled once for both libraries.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
add_library(gort_runtime_objects OBJECT ${sources})
set_target_properties(gort_runtime_objects PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_include_directories(gort_runtime_objects PRIVATE .)
target_link_libraries(gort_runtime_objects PRIVATE gort_abi Boost::headers)
# Tracebacks follow frame pointers, and a context switch pushes its return address from inline assembly.
target_compile_options(gort_runtime_objects PRIVATE $<$<CONFIG:Release>:-O2> -fno-omit-frame-pointer -mno-red-zone
                       -ffunction-sections -fdata-sections
                       $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti -fno-semantic-interposition>)

add_library(gort_runtime STATIC $<TARGET_OBJECTS:gort_runtime_objects>)
target_include_directories(gort_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)

add_library(gort_runtime_shared SHARED $<TARGET_OBJECTS:gort_runtime_objects>)
set_target_properties(gort_runtime_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/libgort.map)
# Symbols are bound at load, since the lazy resolver would put 3 KB of registers on a goroutine's stack.
target_link_options(gort_runtime_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libgort.map
                    LINKER:--as-needed,--gc-sections,-z,now,-Bsymbolic-functions)

foreach(library gort_runtime gort_runtime_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME gort LINKER_LANGUAGE C)
  target_link_libraries(${library} PUBLIC gort_abi PRIVATE Boost::context)
endforeach()

# GORT_DEBUG turns on assertions and the check of lock order. It changes headers, so the unit tests get it too.
set(checks)
if(GORT_SANITIZE STREQUAL "address")
  # Variables must stay on the real stack, where the collector and the evictor find them.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fsanitize-address-use-after-return=never)
  set(checks GORT_DEBUG GORT_SANITIZER GORT_SANITIZE_ADDRESS)
elseif(GORT_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
  set(checks GORT_DEBUG GORT_SANITIZER GORT_SANITIZE_THREAD)
elseif(GORT_SANITIZE)
  message(FATAL_ERROR "GORT_SANITIZE is ${GORT_SANITIZE}; it must be address or thread")
elseif(CMAKE_BUILD_TYPE STREQUAL "Debug")
  set(checks GORT_DEBUG)
endif()
foreach(target gort_runtime_objects gort_runtime gort_runtime_shared)
  target_compile_definitions(${target} PUBLIC "$<BUILD_INTERFACE:${checks}>")
  target_compile_options(${target} PUBLIC ${sanitizers})
  target_link_options(${target} PUBLIC ${sanitizers})
endforeach()

# These hold the types and variables through which gort-gdb.py finds goroutines.
set_property(SOURCE sched/gfree.cpp sched/suspend.cpp APPEND PROPERTY COMPILE_OPTIONS
             -g $<IF:$<CXX_COMPILER_ID:GNU>,-femit-class-debug-always,-fstandalone-debug>)
