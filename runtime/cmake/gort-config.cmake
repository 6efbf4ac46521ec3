# Defines gort::gort (libgort.a), gort::shared (libgort.so) and gort::headers.
include(CMakeFindDependencyMacro)
if(NOT DEFINED Boost_USE_STATIC_LIBS)
  set(Boost_USE_STATIC_LIBS ON)
endif()
find_dependency(Boost 1.81 CONFIG COMPONENTS context)
include(${CMAKE_CURRENT_LIST_DIR}/gort-targets.cmake)
