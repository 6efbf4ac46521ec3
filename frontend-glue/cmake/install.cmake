# Installs gort, as the component `compiler`. It needs the component `runtime` beside it.
set_target_properties(gort PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gort DESTINATION bin COMPONENT compiler)
install(TARGETS gort_support DESTINATION lib COMPONENT compiler)
install(DIRECTORY frontend-glue/overlay DESTINATION share/gort COMPONENT compiler PATTERN support EXCLUDE)
install(FILES frontend-glue/driver/gort-gdb.py DESTINATION share/gort COMPONENT compiler)
install(CODE "set(built_gort \"$<TARGET_FILE:gort>\")" COMPONENT compiler)
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/install_go_library.cmake COMPONENT compiler)
