#pragma once

#include <memory>

#include "kernels/kernel.h"
#include "kernels/window.h"

namespace fgsm {

std::unique_ptr<Kernel> makeMaxPool(const Sweep& sweep);
/// Maps the pool's input, its output and the output's gradient to the input's gradient.
std::unique_ptr<Kernel> makeMaxPoolGradient(const Sweep& sweep);

}  // namespace fgsm
