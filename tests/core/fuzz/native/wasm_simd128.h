// Stands in for Emscripten's header, so that the kernels compile for the host.
#pragma once

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/wasm/simd128.h>

typedef float __f32x4 __attribute__((vector_size(16)));
typedef int __i32x4 __attribute__((vector_size(16)));
typedef unsigned __u32x4 __attribute__((vector_size(16)));

// Older names, which XNNPACK uses.
#define wasm_v64x2_shuffle wasm_i64x2_shuffle
#define wasm_v32x4_shuffle wasm_i32x4_shuffle
// SIMDe 0.7 lacks these.
#define wasm_f32x4_const_splat wasm_f32x4_splat
#define wasm_i32x4_const_splat wasm_i32x4_splat
