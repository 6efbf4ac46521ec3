# What Go executables link besides libgort. Like any compiled code, it sees only abi/.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
add_library(gort_support STATIC ${sources})
target_include_directories(gort_support PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(gort_support PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti -fno-omit-frame-pointer -ffunction-sections -fdata-sections>)
# The kernels are written for an optimiser, whatever the build type.
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(gort_support PRIVATE gort_abi)
