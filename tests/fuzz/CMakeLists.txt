# A project of its own, as it needs Clang and every file built for coverage.
cmake_minimum_required(VERSION 3.22)
project(herdsim_fuzz LANGUAGES C)

set(BUILD_TESTING OFF CACHE BOOL "")
set(HERDSIM_SANITIZE ON CACHE BOOL "")
add_compile_options(-g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_subdirectory(../.. program EXCLUDE_FROM_ALL)

add_executable(fuzz main.c ../support/readers.c ../support/file_readers.c)
target_include_directories(fuzz PRIVATE ..)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz PRIVATE sim)
# Clang alone counts NULL + 0 as an overflow, which is how a loop over an empty list begins.
target_compile_options(sim PUBLIC -O1 -fno-sanitize=pointer-overflow)
