# Runs at install time. Copies the Go library that gort uses into the installed tree, and compiles it there.
# $GORT_PREBUILD lists the packages to compile, separated by spaces; the default is all that programs can import.

set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
cmake_path(ABSOLUTE_PATH prefix)
execute_process(COMMAND ${built_gort} env GOROOT OUTPUT_VARIABLE goroot OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)

message(STATUS "Installing Go's library from ${goroot}")
set(bundle ${prefix}/share/gort/go)
set(prebuilt ${prefix}/lib/gort/prebuilt)
file(REAL_PATH ${goroot} real_goroot)
file(REAL_PATH ${bundle} real_bundle)
if(NOT real_goroot STREQUAL real_bundle)
  file(REMOVE_RECURSE ${bundle})
  file(COPY ${goroot}/VERSION ${goroot}/LICENSE ${goroot}/PATENTS DESTINATION ${bundle})
  file(COPY ${goroot}/lib/time/zoneinfo.zip DESTINATION ${bundle}/lib/time)
  file(GLOB folders ${goroot}/src/*)
  list(REMOVE_ITEM folders ${goroot}/src/cmd)
  file(COPY ${folders} DESTINATION ${bundle}/src NO_SOURCE_PERMISSIONS PATTERN testdata EXCLUDE PATTERN *_test.go EXCLUDE)
endif()

file(REMOVE_RECURSE ${prebuilt})
file(MAKE_DIRECTORY ${prebuilt})
set(gort ${CMAKE_COMMAND} -E env --unset=GOROOT --unset=GOFLAGS --unset=GOAMD64 GOENV=off GO111MODULE=off
    GORTCACHE=${prebuilt} ${prefix}/bin/gort)
if(DEFINED ENV{GORT_PREBUILD})
  separate_arguments(packages UNIX_COMMAND "$ENV{GORT_PREBUILD}")
else()
  execute_process(COMMAND ${gort} build -emit=files std OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "package [^\n]+" packages "${listing}")
  list(TRANSFORM packages REPLACE "^package " "")
  list(FILTER packages EXCLUDE REGEX "(^|/)(internal|vendor)(/|$)|^runtime/(cgo|race|coverage)")
endif()

message(STATUS "Compiling Go's library into ${prebuilt}")
set(program "package main\n")
foreach(package ${packages})
  string(APPEND program "import _ \"${package}\"\n")
endforeach()
file(WRITE ${prebuilt}/everything.go "${program}func main() {}\n")
execute_process(COMMAND ${gort} build -o ${prebuilt}/everything ${prebuilt}/everything.go COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE ${prebuilt}/everything ${prebuilt}/everything.go ${prebuilt}/gort.lock ${prebuilt}/gort.trimmed)
