# Installs libgort, as the component `runtime` of a relocatable tree, and describes the Debian package.
include(CMakePackageConfigHelpers)

set_target_properties(gort_abi PROPERTIES EXPORT_NAME headers)
set_target_properties(gort_runtime PROPERTIES EXPORT_NAME gort)
set(libraries gort_abi gort_runtime)
if(TARGET gort_runtime_shared)
  set_target_properties(gort_runtime_shared PROPERTIES EXPORT_NAME shared)
  list(APPEND libraries gort_runtime_shared)
endif()
install(TARGETS ${libraries} EXPORT gort DESTINATION lib COMPONENT runtime INCLUDES DESTINATION include)
install(DIRECTORY abi/gort DESTINATION include COMPONENT runtime FILES_MATCHING PATTERN *.h)
install(EXPORT gort NAMESPACE gort:: FILE gort-targets.cmake DESTINATION lib/cmake/gort COMPONENT runtime)
write_basic_package_version_file(gort-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/gort-config.cmake ${PROJECT_BINARY_DIR}/gort-config-version.cmake DESTINATION lib/cmake/gort
        COMPONENT runtime)
configure_file(${CMAKE_CURRENT_LIST_DIR}/gort.pc.in gort.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gort.pc DESTINATION lib/pkgconfig COMPONENT runtime)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gort project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Go's runtime in C++, with a Go compiler on LLVM")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# gort links every executable from the static libraries in these.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6-dev libgcc-12-dev libboost-context1.81-dev)
if(GORT_FRONTEND)
  list(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS libllvm22 lld-22)
endif()
list(JOIN CPACK_DEBIAN_PACKAGE_DEPENDS ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
