#include "kernels/patches.h"

#include <array>
#include <span>

#include "kernels/simd.h"

namespace fgsm {

namespace {

using simd::kLanes;

// These write whole vectors, and so a few floats too many, which the next run overwrites.

float* copyRun(float* to, const float* from, size_t count) {
  for (size_t i = 0; i < count; i += kLanes) simd::store(to + i, simd::load(from + i));
  return to + count;
}

float* zeroRun(float* to, size_t count) {
  for (size_t i = 0; i < count; i += kLanes) simd::store(to + i, simd::splat(0));
  return to + count;
}

/// Unrolled where `Vectors` is not 0, because the runs of a first layer or a narrow group are too short to pay for a
/// loop.
template <size_t Vectors>
void copyRuns(float* to, const float* from, size_t pixels, size_t pixel_step, std::span<const size_t> offsets,
              size_t count) {
  for (; pixels > 0; --pixels, from += pixel_step) {
    for (const size_t offset : offsets) {
      const float* run = from + offset;
      if constexpr (Vectors == 0) copyRun(to, run, count);
      for (size_t i = 0; i != Vectors; ++i) simd::store(to + i * kLanes, simd::load(run + i * kLanes));
      to += count;
    }
  }
}

Interval inside(const Slide& slide, int positions, int extent) {
  return {slide.positionsOver(0, positions, {0, extent}).begin,
          slide.positionsOver(slide.taps - 1, positions, {0, extent}).end};
}

bool isIdentity(const Slide& slide) {
  return slide.taps == 1 && slide.stride == 1 && slide.before == 0 && slide.after == 0;
}

}  // namespace

Patches::Patches(const ConvShape& shape)
    : shape_(shape),
      in_place_(isIdentity(shape.window.rows) && isIdentity(shape.window.columns)),
      runs_(shape.groups == 1 && shape.window.columns.dilation == 1 ? 1 : shape.window.columns.taps),
      run_size_(shape.window.columns.taps * shape.groupInputs() / runs_),
      inside_rows_(inside(shape.window.rows, shape.output.height, shape.input.height)),
      inside_columns_(inside(shape.window.columns, shape.output.width, shape.input.width)) {
  const auto& [rows, columns] = shape.window;
  for (int row = 0; row < rows.taps; ++row) {
    for (size_t run = 0; run < runs_; ++run) {
      run_offsets_.push_back(row * rows.dilation * shape.input.rowSize() +
                             run * columns.dilation * shape.input.channels);
    }
  }
  for (int x = 0; x < shape.output.width; ++x) column_taps_.push_back(columns.tapsInside(x, shape.input.width));
}

Rows<const float> Patches::gather(const float* input, size_t group, size_t begin, size_t end, float* scratch) const {
  const Images& in = shape_.input;
  const size_t channels = in.channels;
  input += group * shape_.groupInputs();
  if (in_place_) return {input + begin * channels, channels};

  const size_t size = shape_.patchSize();
  float* patch = scratch;
  forEachBand(begin, end, shape_.output.width, [&](size_t row, Interval columns) {
    const float* image = input + row / shape_.output.height * in.imageSize();
    const int y = static_cast<int>(row % shape_.output.height);
    const bool row_inside = y >= inside_rows_.begin && y < inside_rows_.end;
    for (int x = columns.begin; x < columns.end;) {
      int count = 1;
      if (row_inside && x >= inside_columns_.begin && x < inside_columns_.end) {
        count = std::min(inside_columns_.end, columns.end) - x;
        gatherInside(
            image + shape_.window.rows.pixel(y, 0) * in.rowSize() + shape_.window.columns.pixel(x, 0) * channels, count,
            patch);
      } else {
        gatherAtBorder(image, y, x, patch);
      }
      x += count;
      patch += count * size;
    }
  });
  return {scratch, size};
}

void Patches::gatherInside(const float* corner, size_t count, float* patch) const {
  constexpr std::array kByVectors = {copyRuns<0>, copyRuns<1>, copyRuns<2>, copyRuns<3>,
                                     copyRuns<4>, copyRuns<6>, copyRuns<6>};
  const size_t vectors = divideUp(run_size_, kLanes);
  const size_t pixel_step = shape_.window.columns.stride * shape_.input.channels;
  kByVectors[vectors < kByVectors.size() ? vectors : 0](patch, corner, count, pixel_step, run_offsets_, run_size_);
}

void Patches::gatherAtBorder(const float* image, int y, int x, float* patch) const {
  const auto [rows, columns] = shape_.window;
  const Images in = shape_.input;
  const size_t inputs = shape_.groupInputs();
  const Interval taps = column_taps_[x];
  const int taps_per_run = runs_ == 1 ? taps.size() : 1;
  for (int row = 0; row < rows.taps; ++row) {
    const int source_row = rows.pixel(y, row);
    if (source_row < 0 || source_row >= in.height) {
      patch = zeroRun(patch, columns.taps * inputs);
      continue;
    }
    patch = zeroRun(patch, taps.begin * inputs);
    for (int tap = taps.begin; tap < taps.end; tap += taps_per_run) {
      const size_t pixel = source_row * in.width + columns.pixel(x, tap);
      patch = copyRun(patch, image + pixel * in.channels, taps_per_run * inputs);
    }
    patch = zeroRun(patch, (columns.taps - taps.end) * inputs);
  }
}

}  // namespace fgsm
