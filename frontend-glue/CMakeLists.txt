find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

# One library for each stage, from the folder of its name. A stage may include only the stages that it links.
function(gort_stage name)
  cmake_parse_arguments(stage "" "" "USES;PRECOMPILE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM stage_USES PREPEND gort_)
  if(NOT sources)
    add_library(gort_${name} INTERFACE)
    target_link_libraries(gort_${name} INTERFACE gort_frontend_base ${stage_USES})
    return()
  endif()
  add_library(gort_${name} STATIC ${sources})
  target_link_libraries(gort_${name} PUBLIC gort_frontend_base ${stage_USES})
  if(stage_PRECOMPILE)
    target_precompile_headers(gort_${name} PRIVATE ${stage_PRECOMPILE})
    # A package upgrade back-dates the system headers that it rewrites, which ninja misses and clang would refuse.
    target_compile_options(gort_${name} PRIVATE "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  endif()
endfunction()

add_library(gort_frontend_base INTERFACE)
target_include_directories(gort_frontend_base INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(gort_frontend_base SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(gort_frontend_base INTERFACE gort_abi LLVM)

set(support_headers <llvm/ADT/DenseMap.h> <llvm/ADT/SmallVector.h> <llvm/ADT/StringMap.h> <llvm/ADT/STLExtras.h>
    <llvm/Support/FormatVariadic.h> <llvm/Support/raw_ostream.h> <map> <string> <vector>)
set(ir_headers ${support_headers} <llvm/IR/DIBuilder.h> <llvm/IR/IRBuilder.h> <llvm/IR/Module.h>)

gort_stage(source)
gort_stage(diag USES source)
gort_stage(lex USES diag)
gort_stage(parse USES lex PRECOMPILE ${support_headers})
gort_stage(check USES parse PRECOMPILE ${support_headers})
gort_stage(escape USES check PRECOMPILE ${support_headers})
gort_stage(lower USES escape PRECOMPILE ${ir_headers})
gort_stage(backend PRECOMPILE ${ir_headers} <llvm/IR/PassManager.h>)
gort_stage(load USES parse PRECOMPILE ${support_headers})
gort_stage(driver USES load lower backend PRECOMPILE ${support_headers})

file(GLOB backend_inputs CONFIGURE_DEPENDS backend/*.cpp backend/*.h ${PROJECT_SOURCE_DIR}/abi/gort/*.h)
set(backend_version ${CMAKE_CURRENT_BINARY_DIR}/backend_version.h)
add_custom_command(OUTPUT ${backend_version} DEPENDS ${backend_inputs} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${backend_version} -DABI=${PROJECT_SOURCE_DIR}/abi
          -P ${CMAKE_CURRENT_SOURCE_DIR}/backend/version.cmake)
target_sources(gort_backend PRIVATE ${backend_version})
target_include_directories(gort_backend PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

include(driver/driver.cmake)
