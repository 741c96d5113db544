cmake_minimum_required(VERSION 3.22)
project(sinew VERSION 0.2.0 DESCRIPTION "Mass-spring and FEM solver for the GPU and the CPU" LANGUAGES C)

option(SINEW_CUDA "Build the GPU backend if nvcc is found" ON)
option(SINEW_ALL_GPUS "Build for every GPU, as a package should, and not just for those present" OFF)
option(SINEW_TESTS "Build the tests" OFF)
option(SINEW_SANITIZE "Build with ASan and UBSan" OFF)
option(SINEW_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cuda/find_nvcc.cmake)
if(CMAKE_C_COMPILER_ID STREQUAL GNU) # src/cli/waiting.c says why
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libgomp.a OUTPUT_VARIABLE archive OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(OpenMP_gomp_LIBRARY ${archive} CACHE FILEPATH "GCC's OpenMP library" FORCE)
endif()
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET yaml-0.1 libcjson libxxhash zlib minizip expat)
find_library(CSV_LIBRARY csv REQUIRED)

# Equal bits on every machine need the compiler to leave a * b + c as it is written. Where GCC 12 vectorises
# straight code, it drops the rounding of a double that goes to float and back.
add_library(sinew_options INTERFACE)
target_include_directories(sinew_options INTERFACE src)
target_compile_definitions(sinew_options INTERFACE _GNU_SOURCE SINEW_VERSION="${PROJECT_VERSION}")
target_compile_options(sinew_options INTERFACE
  "$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wshadow;-Wdouble-promotion>"
  "$<$<COMPILE_LANG_AND_ID:C,GNU>:-fno-tree-slp-vectorize>"
  "$<$<AND:$<COMPILE_LANGUAGE:C>,$<BOOL:${SINEW_WERROR}>>:-Werror>")
target_link_libraries(sinew_options INTERFACE OpenMP::OpenMP_C PkgConfig::LIBRARIES ${CSV_LIBRARY} m resolv)
if(SINEW_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(sinew_options INTERFACE "$<$<COMPILE_LANGUAGE:C>:${sanitizers};-g>")
  target_link_options(sinew_options INTERFACE ${sanitizers})
endif()

set(layers base mesh scene model solver output run)
list(TRANSFORM layers REPLACE ".+" "src/\\0/*.c" OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${patterns})
add_library(sinew_core STATIC ${core_sources})
target_link_libraries(sinew_core PUBLIC sinew_options)

add_subdirectory(src/cpu)
add_subdirectory(cuda)
include(cmake/viewer.cmake)

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(sinew ${cli_sources})
target_link_libraries(sinew PRIVATE sinew_core)
include(cmake/install.cmake)

if(SINEW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
