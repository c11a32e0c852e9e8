#pragma once

#include "autodiff/value.h"

namespace fgsm {

/// Whether the graph of one image, given a longer first axis, treats each image on its own.
bool followsBatch(const Value& output);

/// The most images to put through the graph at once, so that memory stays small and a page stays responsive.
int largestPart(const Value& output);

}  // namespace fgsm
