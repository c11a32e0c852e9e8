# The C and C++ libraries. `npm run build` passes their sources as FETCHCONTENT_SOURCE_DIR_* where it has them.
include(FetchContent)

# XNNPACK's CMake does not know wasm, so the targets are defined here; a SOURCE_SUBDIR that is not there skips theirs.
function(fetch name repository revision)
  FetchContent_Declare(${name} URL https://github.com/${repository}/archive/${revision}.tar.gz SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  set(${name}_SOURCE_DIR ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

fetch(xnnpack google/XNNPACK 4ea82e595b36106653175dcb04b2aa532660d0d8)
fetch(pthreadpool Maratyszcza/pthreadpool 560c60d)
fetch(fxdiv Maratyszcza/FXdiv b408327)
fetch(protozero mapbox/protozero v1.8.1)

add_library(protozero INTERFACE)
target_include_directories(protozero SYSTEM INTERFACE ${protozero_SOURCE_DIR}/include)

if(FGSM_VARIANT STREQUAL "threads")
  set(pthreadpool_sources portable-api.c memory.c pthreads.c)
else()
  set(pthreadpool_sources shim.c)
endif()
list(TRANSFORM pthreadpool_sources PREPEND ${pthreadpool_SOURCE_DIR}/src/)
add_library(pthreadpool STATIC ${pthreadpool_sources})
target_include_directories(pthreadpool SYSTEM PUBLIC ${pthreadpool_SOURCE_DIR}/include ${fxdiv_SOURCE_DIR}/include)
target_include_directories(pthreadpool PRIVATE ${pthreadpool_SOURCE_DIR}/src)
target_compile_options(pthreadpool PRIVATE -O3 -w "SHELL:-include \"${CMAKE_CURRENT_LIST_DIR}/short_spin.h\"")

# Only the microkernels that wasm/kernels/ calls.
if(FGSM_RELAXED)
  set(gemm_flavour wasmrelaxedsimd-fma)
  set(sigmoid_flavour wasmrelaxedsimd-fma)
else()
  set(gemm_flavour wasmsimd-x86)
  set(sigmoid_flavour wasmsimd)
endif()
set(xnnpack_sources
    f32-gemm/gen/f32-gemm-4x8-minmax-${gemm_flavour}-loadsplat.c
    f32-gemm/gen/f32-gemm-1x8-minmax-${gemm_flavour}-loadsplat.c
    f32-vtanh/gen/f32-vtanh-wasmsimd-rational-9-8-div.c
    f32-vsigmoid/gen/f32-vsigmoid-${sigmoid_flavour}-rr2-p5-div-u8.c)
list(TRANSFORM xnnpack_sources PREPEND ${xnnpack_SOURCE_DIR}/src/)
add_library(xnnpack STATIC ${xnnpack_sources})
target_include_directories(xnnpack SYSTEM PUBLIC ${xnnpack_SOURCE_DIR}/include ${xnnpack_SOURCE_DIR}/src)
target_compile_options(xnnpack PRIVATE -O3 -w)
target_link_libraries(xnnpack PUBLIC pthreadpool)
