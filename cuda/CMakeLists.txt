if(NOT SINEW_HAS_CUDA)
  target_sources(sinew_core PRIVATE absent.c)
  return()
endif()

function(add_gpu_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  # Without exceptions or guarded statics, a C program can link these without the C++ library's start-up.
  target_compile_options(${name} PRIVATE -std=c++17 --fmad=false -Xcompiler=-Wall,-fno-exceptions,-fno-threadsafe-statics
    $<$<BOOL:${SINEW_WERROR}>:--Werror=all-warnings>)
  target_sources(sinew_core PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

add_gpu_objects(gpu_runtime backend.cu cards.cu shape.cu)
foreach(precision F32 F64)
  add_gpu_objects(gpu_${precision} passes.cu solve.cu explicit.cu tiles.cu)
  target_compile_definitions(gpu_${precision} PRIVATE SINEW_${precision} SINEW_BASIC_CELLS)
  add_gpu_objects(gpu_further_${precision} passes.cu explicit.cu)
  target_compile_definitions(gpu_further_${precision} PRIVATE SINEW_${precision})
endforeach()
target_link_libraries(sinew_core PUBLIC CUDA::cudart_static stdc++)
