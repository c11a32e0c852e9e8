#pragma once

#include "bindings/boundary.h"
#include "image/taps.h"

namespace fgsm {

/// An image at the size and channels `to`, and at its own depth. It passes through wasm memory a row at a time.
PixelArray fitImage(const PixelArray& data, ImageSize from, ImageSize to, ResizeRule rule);

}  // namespace fgsm
