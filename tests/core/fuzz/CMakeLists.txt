# The ONNX importer under libFuzzer, AddressSanitizer and UndefinedBehaviorSanitizer. README.md says how to run it.
cmake_minimum_required(VERSION 3.24)
project(fgsm-fuzz C CXX)

set(CMAKE_CXX_STANDARD 20)
cmake_path(SET wasm NORMALIZE ${PROJECT_SOURCE_DIR}/../../../wasm)

# 32 bits, so that sizes overflow where they would in wasm.
set(flags -m32 -msse4.1 -mfpmath=sse -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(${flags} -O1 -gline-tables-only)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${flags} -fsanitize=fuzzer)
include_directories(SYSTEM native)
include(${wasm}/toolchain/dependencies.cmake)

file(GLOB_RECURSE guided CONFIGURE_DEPENDS ${wasm}/tensor/*.cpp ${wasm}/autodiff/*.cpp ${wasm}/ops/*.cpp ${wasm}/onnx/*.cpp)
file(GLOB kernels CONFIGURE_DEPENDS ${wasm}/kernels/*.cpp)
set_source_files_properties(${guided} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
add_executable(import_fuzzer import_fuzzer.cpp ${guided} ${kernels})
target_include_directories(import_fuzzer PRIVATE ${wasm})
target_link_libraries(import_fuzzer PRIVATE protozero xnnpack)
