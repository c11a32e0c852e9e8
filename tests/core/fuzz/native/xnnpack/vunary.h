// XNNPACK declares its wasm kernels only when it is told that the target has wasm SIMD.
#pragma once

#include <xnnpack/common.h>

#undef XNN_ARCH_WASMSIMD
#define XNN_ARCH_WASMSIMD 1

#include_next <xnnpack/vunary.h>
