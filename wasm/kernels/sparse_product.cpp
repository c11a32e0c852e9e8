#include "kernels/sparse_product.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "kernels/simd.h"

namespace fgsm {

namespace {

using simd::Floats;
using simd::kLanes;

constexpr size_t kPanel = PackedMatrix::kTileColumns;
/// Rows of the right matrix that stay in the first-level cache, 32 columns wide, while the left rows pass over them.
/// An index into them fits a byte.
constexpr size_t kDepthBlock = 256;
constexpr size_t kRowBlock = 64;

/// For each byte, the places of its set bits, one to a byte.
const std::array<uint64_t, 256> kSetBits = [] {
  std::array<uint64_t, 256> table;  // NOLINT(*-member-init): filled here
  table[0] = 0;
  for (unsigned bits = 1; bits < table.size(); ++bits) {
    table[bits] = table[bits & (bits - 1)] << 8 | std::countr_zero(bits);
  }
  return table;
}();

/// Writes the indices of the non-zero values, and up to eight bytes more. Returns their end.
uint8_t* listNonZeros(const float* values, size_t count, uint8_t* indices) {
  uint64_t first = 0;
  const auto append = [&](size_t at, unsigned kept) {
    const auto nonZero = [](const float* from) { return v128_t(simd::load(from) != Floats{}); };
    const unsigned bits =
        wasm_i16x8_bitmask(wasm_i16x8_narrow_i32x4(nonZero(values + at), nonZero(values + at + kLanes))) & kept;
    const uint64_t places = kSetBits[bits] + first;
    std::memcpy(indices, &places, sizeof(places));
    indices += std::popcount(bits);
    first += 0x0808080808080808;
  };
  size_t at = 0;
  for (; at + 8 <= count; at += 8) append(at, 0xff);
  if (at < count) append(at, (1U << (count - at)) - 1);
  return indices;
}

/// A block of the left matrix, by its non-zero values.
struct SparseBlock {
  size_t rows;
  Rows<const float> values;
  std::array<uint8_t, kRowBlock * kDepthBlock + 8> indices;
  std::array<const uint8_t*, kRowBlock> row_ends;
};

/// product = clamp(start + block · weights) for `Panels` neighbouring panels, of which `columns` columns are wanted.
template <size_t Panels>
void addPanels(const SparseBlock& block, const float* weights, size_t panel_size, Rows<const float> start,
               size_t start_panel_size, Rows<float> product, size_t columns, Bounds bounds) {
  const uint8_t* index = block.indices.data();
  const float* values = block.values.data;
  for (size_t row = 0; row < block.rows; ++row) {
    std::array<Floats, 2 * Panels> sums;
    for (size_t i = 0; i < sums.size(); ++i)
      sums[i] = simd::load(start.data + i / 2 * start_panel_size + i % 2 * kLanes);
#pragma clang loop unroll(disable)
    for (const uint8_t* const end = block.row_ends[row]; index != end; ++index) {
      const Floats value = simd::splat(values[*index]);
      const float* from = weights + *index * kPanel;
      for (size_t i = 0; i < sums.size(); ++i) {
        sums[i] = simd::multiplyAdd(value, simd::load(from + i / 2 * panel_size + i % 2 * kLanes), sums[i]);
      }
    }
    const Floats low = simd::splat(bounds.low);
    const Floats high = simd::splat(bounds.high);
    for (size_t i = 0; i < sums.size(); ++i) {
      const Floats result = simd::clamp(sums[i], low, high);
      if (i + 2 < sums.size()) {
        simd::store(product.data + i * kLanes, result);
      } else if (i * kLanes < columns) {
        simd::storeUpTo(product.data + i * kLanes, result, columns - i * kLanes);
      }
    }
    values += block.values.stride;
    start.data += start.stride;
    product.data += product.stride;
  }
}

/// Wider passes would run out of registers on x86.
constexpr std::array kByPanels = {addPanels<1>, addPanels<2>, addPanels<3>, addPanels<4>};

}  // namespace

bool isWorthSkippingZeros(size_t rows, Rows<const float> left, const PackedMatrix& right) {
  const size_t depth = std::min(right.depth(), kDepthBlock);
  const size_t panels = divideUp(right.columns(), kPanel);
  const size_t passes = divideUp(panels, kByPanels.size());
  // Rough cycles for two rows. Each pass ends in a mispredicted branch.
  const size_t dense = 2 * depth * panels;
  size_t sparse = depth + 48 * passes;
  std::array<uint8_t, kDepthBlock + 8> indices;  // NOLINT(*-member-init): only written
  for (const size_t row : {rows / 4, rows * 3 / 4}) {
    if (sparse >= dense) return false;
    const size_t non_zeros = listNonZeros(left.data + row * left.stride, depth, indices.data()) - indices.data();
    sparse += non_zeros * passes * 19 / 4;
  }
  return sparse < dense;
}

void multiplySparse(size_t rows, Rows<const float> left, const PackedMatrix& right, Rows<float> product,
                    Bounds bounds) {
  const size_t depth_block = roundUp(divideUp(right.depth(), divideUp(right.depth(), kDepthBlock)), 8);
  const size_t panels = divideUp(right.columns(), kPanel);
  const size_t passes = divideUp(panels, kByPanels.size());
  SparseBlock block;  // NOLINT(*-member-init): written before it is read
  for (size_t row = 0; row < rows; row += kRowBlock) {
    block.rows = std::min(kRowBlock, rows - row);
    for (size_t first = 0; first < right.depth(); first += depth_block) {
      const size_t depth = std::min(depth_block, right.depth() - first);
      block.values = {left.data + row * left.stride + first, left.stride};
      uint8_t* end = block.indices.data();
      for (size_t i = 0; i < block.rows; ++i) {
        block.row_ends[i] = end = listNonZeros(block.values.data + i * left.stride, depth, end);
      }
      for (size_t pass = 0; pass < passes; ++pass) {
        const size_t panel = panels * pass / passes;
        const size_t column = panel * kPanel;
        const Rows<float> target{product.data + row * product.stride + column, product.stride};
        const Rows<const float> start =
            first == 0 ? Rows<const float>{right.biasAt(column), 0} : Rows<const float>{target.data, target.stride};
        kByPanels[panels * (pass + 1) / passes - panel - 1](
            block, right.at(first, column), right.panelSize(), start, first == 0 ? right.panelSize() : kPanel, target,
            right.columns() - column, first + depth == right.depth() ? bounds : Bounds{});
      }
    }
  }
}

}  // namespace fgsm
