cmake_minimum_required(VERSION 3.24)
project(fgsm-wasm C CXX)

if(NOT EMSCRIPTEN)
  message(FATAL_ERROR "fgsm-wasm builds with Emscripten. Run `npm run build`, or configure with emcmake.")
endif()

set(FGSM_VARIANT fixed CACHE STRING "fixed, relaxed, threads (relaxed with pthreads) or sanitize (fixed with ASan and UBSan)")
option(FGSM_QUICK_LINK "Skip the optimising link and keep function names" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_USE_RESPONSE_FILE_FOR_INCLUDES OFF)

set(variant_flags -msimd128 -fwasm-exceptions)
if(FGSM_VARIANT MATCHES "relaxed|threads")
  set(FGSM_RELAXED ON)
  list(APPEND variant_flags -mrelaxed-simd)
endif()
if(FGSM_VARIANT STREQUAL "threads")
  list(APPEND variant_flags -pthread)
  add_link_options("-sPTHREAD_POOL_SIZE=Module.threads-1" -Wno-pthreads-mem-growth)
endif()
if(FGSM_VARIANT STREQUAL "sanitize")
  list(APPEND variant_flags -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_EXTENSIVE)
  add_link_options(-sMAXIMUM_MEMORY=1GB)
else()
  add_compile_definitions(NDEBUG)
  add_link_options(-sMAXIMUM_MEMORY=4GB)
endif()
# Keeps short copy loops inline: memory.copy and memory.fill are calls out of wasm.
add_compile_options("SHELL:-mllvm -disable-loop-idiom-all")
add_compile_options(${variant_flags} -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_link_options(${variant_flags})

include(wasm/toolchain/dependencies.cmake)

# Each folder compiles as one unit, several times faster than file by file, which mostly parses the standard library.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# One library per folder, optimised for speed if it loops over pixels and otherwise for size.
function(add_folder name optimisation)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS wasm/${name}/*.cpp)
  add_library(fgsm_${name} INTERFACE)
  if(sources)
    add_library(fgsm_${name}_code STATIC ${sources})
    target_compile_options(fgsm_${name}_code PRIVATE ${optimisation})
    target_link_libraries(fgsm_${name}_code PRIVATE fgsm_common ${ARGN})
    target_link_libraries(fgsm_${name} INTERFACE fgsm_${name}_code)
  endif()
endfunction()

add_library(fgsm_common INTERFACE)
target_include_directories(fgsm_common INTERFACE wasm)
target_compile_options(fgsm_common INTERFACE -Wall -Wextra -Wno-missing-designated-field-initializers)

add_folder(tensor -Oz)
add_folder(kernels -O2 xnnpack)
add_folder(autodiff -Oz)
add_folder(ops -Oz)
add_folder(onnx -Oz protozero)
add_folder(image -O2)
add_folder(defences -Os)
add_folder(attacks -Os)
add_folder(training -Os protozero)

file(GLOB core_bindings CONFIGURE_DEPENDS wasm/bindings/*.cpp)
file(GLOB training_bindings CONFIGURE_DEPENDS wasm/bindings/training*.cpp)
list(FILTER core_bindings EXCLUDE REGEX "/training[^/]*$")
add_library(fgsm_bindings OBJECT ${core_bindings})
target_compile_options(fgsm_bindings PRIVATE -Oz)
target_link_libraries(fgsm_bindings PUBLIC fgsm_common fgsm_attacks fgsm_defences fgsm_image fgsm_onnx fgsm_ops
                                           fgsm_autodiff fgsm_kernels fgsm_tensor)

function(add_module name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES SUFFIX .mjs)
  target_compile_options(${name} PRIVATE -Oz)
  target_link_libraries(${name} PRIVATE fgsm_bindings)
  target_link_options(${name} PRIVATE
    "$<IF:$<BOOL:${FGSM_QUICK_LINK}>,-O1;--profiling-funcs,-O2>"
    -lembind --no-entry --emit-tsd=${name}.d.ts
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0
    -sALLOW_MEMORY_GROWTH -sMEMORY_GROWTH_GEOMETRIC_STEP=0.1 -sSTACK_SIZE=512KB
    # Without these two, Embind calls `new Function`, which a strict Content-Security-Policy forbids.
    -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT)
endfunction()

add_module(core)
if(training_bindings AND NOT FGSM_VARIANT STREQUAL "threads")
  add_module(training ${training_bindings})
  target_link_libraries(training PRIVATE fgsm_training)
endif()
