#include "kernels/rearrange.h"

#include <algorithm>
#include <span>

#include "kernels/matrix.h"
#include "kernels/simd.h"
#include "kernels/threads.h"

namespace fgsm {

namespace {

using Axis = Piece::Axis;

/// Joins the axes from `first` on wherever two step as one, and drops those of extent 1.
void coalesce(std::vector<Axis>& axes, size_t first) {
  size_t count = first;
  for (size_t i = first; i < axes.size(); ++i) {
    const Axis axis = axes[i];
    if (axis.extent == 1) continue;
    if (count > first && axes[count - 1].source_stride == int64_t{axis.extent} * axis.source_stride &&
        axes[count - 1].target_stride == int64_t{axis.extent} * axis.target_stride) {
      axes[count - 1] = {axes[count - 1].extent * axis.extent, axis.source_stride, axis.target_stride};
    } else {
      axes[count++] = axis;
    }
  }
  axes.resize(count);
}

// A channel shuffle of two groups, and its transpose. Both need four pairs or more: the last vector steps back to end
// on the last pair.

void interleave(size_t pairs, const float* first, const float* second, float* to) {
  for (size_t start = 0; start < pairs; start += simd::kLanes) {
    const size_t i = std::min(start, pairs - simd::kLanes);
    const simd::Floats a = simd::load(first + i);
    const simd::Floats b = simd::load(second + i);
    simd::store(to + 2 * i, __builtin_shufflevector(a, b, 0, 4, 1, 5));
    simd::store(to + 2 * i + simd::kLanes, __builtin_shufflevector(a, b, 2, 6, 3, 7));
  }
}

void deinterleave(size_t pairs, const float* from, float* first, float* second) {
  for (size_t start = 0; start < pairs; start += simd::kLanes) {
    const size_t i = std::min(start, pairs - simd::kLanes);
    const simd::Floats a = simd::load(from + 2 * i);
    const simd::Floats b = simd::load(from + 2 * i + simd::kLanes);
    simd::store(first + i, __builtin_shufflevector(a, b, 0, 2, 4, 6));
    simd::store(second + i, __builtin_shufflevector(a, b, 1, 3, 5, 7));
  }
}

void copyPlane(Axis outer, Axis inner, const float* from, float* to) {
  const bool transposes = inner.target_stride == 1 && outer.source_stride == 1 && inner.source_stride > 1;
  if (transposes && inner.extent == 2 && outer.target_stride == 2 && outer.extent >= 4) {
    return interleave(outer.extent, from, from + inner.source_stride, to);
  }
  if (transposes && outer.extent == 2 && inner.source_stride == 2 && inner.extent >= 4) {
    return deinterleave(inner.extent, from, to, to + outer.target_stride);
  }
  if (transposes && inner.extent >= 4) {
    transposeMatrix(inner.extent, outer.extent, {from, static_cast<size_t>(inner.source_stride)},
                    {to, static_cast<size_t>(outer.target_stride)});
    return;
  }
  if (inner.extent < 4 && outer.extent > inner.extent) std::swap(outer, inner);
  for (int i = 0; i < outer.extent; ++i) {
    const float* source = from + static_cast<ptrdiff_t>(i) * outer.source_stride;
    float* target = to + static_cast<ptrdiff_t>(i) * outer.target_stride;
    if (inner.target_stride == 1 && inner.source_stride == 1) {
      simd::copy(inner.extent, target, source);
    } else if (inner.target_stride == 1 && inner.source_stride == 0) {
      simd::fill(inner.extent, target, *source);
    } else {
      for (ptrdiff_t j = 0; j < inner.extent; ++j) target[j * inner.target_stride] = source[j * inner.source_stride];
    }
  }
}

void copyBlock(Axis outer, std::span<const Axis> rest, const float* from, float* to) {
  if (rest.size() <= 1) return copyPlane(outer, rest.empty() ? Axis{1, 1, 1} : rest[0], from, to);
  for (ptrdiff_t i = 0; i < outer.extent; ++i) {
    copyBlock(rest[0], rest.subspan(1), from + i * outer.source_stride, to + i * outer.target_stride);
  }
}

class Rearrange final : public Kernel {
 public:
  Rearrange(size_t size, std::vector<Piece> pieces) : pieces_(std::move(pieces)) {
    size_t covered = 0;
    for (const Piece& piece : pieces_) {
      size_t count = 1;
      for (const Axis& axis : piece.axes) count *= axis.extent;
      covered += count;
    }
    has_gaps_ = covered < size;
    // A lone piece that fills the output in order may take any of its axes for the rows.
    const bool free_rows = pieces_.size() == 1 && !has_gaps_ && pieces_[0].target_offset == 0 && size > 1;
    for (Piece& piece : pieces_) coalesce(piece.axes, free_rows ? 0 : 1);
    const size_t rows = pieces_[0].axes[0].extent;
    row_size_ = size / rows;
    // At least a cache line of rows, for a transpose's sake.
    rows_ = Partition(rows, std::max<size_t>(4096 / row_size_, 16), row_size_ * kMoveCost);
  }

  void run(Operands inputs, float* output, const Epilogue& epilogue) override {
    rows_.run([&](size_t begin, size_t end, float*) {
      if (has_gaps_) simd::fill((end - begin) * row_size_, output + begin * row_size_, 0);
      for (size_t i = 0; i < pieces_.size(); ++i) {
        const Piece& piece = pieces_[i];
        Axis rows = piece.axes[0];
        rows.extent = static_cast<int>(end - begin);
        copyBlock(rows, std::span(piece.axes).subspan(1),
                  inputs[i] + piece.source_offset + static_cast<ptrdiff_t>(begin) * rows.source_stride,
                  output + piece.target_offset + begin * row_size_);
      }
      epilogue.finish(begin * row_size_, end * row_size_);
    });
  }

 private:
  std::vector<Piece> pieces_;
  bool has_gaps_;
  size_t row_size_;
  Partition rows_;
};

}  // namespace

std::unique_ptr<Kernel> makeRearrange(size_t size, std::vector<Piece> pieces) {
  return std::make_unique<Rearrange>(size, std::move(pieces));
}

}  // namespace fgsm
