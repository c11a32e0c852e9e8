#pragma once

#include <xnnpack/gemm.h>
#include <xnnpack/vunary.h>

namespace fgsm {

/// XNNPACK's microkernels for this build; toolchain/dependencies.cmake lists their sources. They are called directly,
/// not through XNNPACK's operators, so that each tile can be finished while it is in cache.
namespace xnnpack {

#ifdef __wasm_relaxed_simd__
inline constexpr auto kMultiplyTile = xnn_f32_gemm_minmax_ukernel_4x8__wasmrelaxedsimd_fma_loadsplat;
inline constexpr auto kMultiplyRow = xnn_f32_gemm_minmax_ukernel_1x8__wasmrelaxedsimd_fma_loadsplat;
inline constexpr auto kSigmoid = xnn_f32_vsigmoid_ukernel__wasmrelaxedsimd_fma_rr2_p5_div_u8;
#else
inline constexpr auto kMultiplyTile = xnn_f32_gemm_minmax_ukernel_4x8__wasmsimd_x86_loadsplat;
inline constexpr auto kMultiplyRow = xnn_f32_gemm_minmax_ukernel_1x8__wasmsimd_x86_loadsplat;
inline constexpr auto kSigmoid = xnn_f32_vsigmoid_ukernel__wasmsimd_rr2_p5_div_u8;
#endif
inline constexpr auto kTanh = xnn_f32_vtanh_ukernel__wasmsimd_rational_9_8_div_u8;

}  // namespace xnnpack

}  // namespace fgsm
