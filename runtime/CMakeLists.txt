set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS context)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
if(sources)
  add_library(gort_runtime STATIC ${sources})
  set_target_properties(gort_runtime PROPERTIES OUTPUT_NAME gort)
  target_include_directories(gort_runtime PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  target_compile_options(gort_runtime PRIVATE $<$<CONFIG:Release>:-O2> -fno-omit-frame-pointer -mno-red-zone -ffunction-sections -fdata-sections
                         $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti>)
  target_link_libraries(gort_runtime PUBLIC gort_abi PRIVATE Boost::context)
endif()
