# Clients of an installed libgort:
#   cmake -S examples/embedding -B /tmp/embedding -DCMAKE_PREFIX_PATH=PREFIX && cmake --build /tmp/embedding
cmake_minimum_required(VERSION 3.25)
project(gort_embedding LANGUAGES C CXX)

find_package(gort REQUIRED CONFIG)

add_executable(echo_server echo_server.c)
target_link_libraries(echo_server PRIVATE gort::gort)

# The compiler needs only libgort's headers. The programs that it compiles link the library.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
add_executable(chirp chirp/lexer.cpp chirp/compiler.cpp chirp/runtime_calls.cpp chirp/main.cpp)
target_compile_features(chirp PRIVATE cxx_std_20)
target_include_directories(chirp SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS}
                           $<TARGET_PROPERTY:gort::gort,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(chirp PRIVATE LLVM)
