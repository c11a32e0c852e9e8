#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "image/pixels.h"
#include "tensor/buffer.h"

namespace fgsm {

enum class Filter : uint8_t { Bilinear, Bicubic };

/// How a photo becomes a model's input.
struct ResizeRule {
  /// The centre fraction kept once the photo covers the input, as timm's `crop_pct`. Zero stretches the whole photo.
  double crop = 1;
  Filter filter = Filter::Bilinear;
};

/// One axis of an antialiased resize, as Pillow computes it: each output is a weighted run of source samples.
class Taps {
 public:
  struct Run {
    int first;
    int end;
    const float* weights;
  };

  /// Scales `source` samples to `scaled`, and keeps the `kept` in the centre.
  Taps(int source, double scaled, int kept, Filter filter, Depth depth);

  /// Both ends of the runs rise with the output.
  const std::vector<Run>& runs() const { return runs_; }
  int first() const { return runs_.front().first; }
  int end() const { return runs_.back().end; }

 private:
  Buffer weights_;
  std::vector<Run> runs_;
};

/// Whole numbers of pixels, which for a thin photo can pass 32 bits.
struct Extents {
  double width;
  double height;
};

/// The size that a photo is scaled to before its centre is cut out. A photo of the wanted size stays as it is.
Extents scaledExtents(ImageSize from, ImageSize to, double crop);

}  // namespace fgsm
