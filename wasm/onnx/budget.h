#pragma once

#include <cstdint>

namespace fgsm::onnx {

/// Keeps a small file from taking a long time or much memory. Each method is called before the work that it counts.
class Budget {
 public:
  explicit Budget(uint64_t file_bytes)
      : folding_left_(kFreeFolding + kFoldingPerByte * static_cast<double>(file_bytes)) {}

  /// Elements of constants read or computed at load.
  void fold(double elements);
  /// Multiplications in a convolution, pool or matrix product; at load if `folded`, else in every forward pass.
  void multiply(double count, bool folded);
  /// Engine operators, where one node becomes many.
  void expand(double operators);

 private:
  static constexpr double kFreeFolding = 1 << 26;
  static constexpr double kFoldingPerByte = 32;
  static constexpr double kMaxMultiplications = 500e9;
  static constexpr double kMaxExpansion = 20'000;

  double folding_left_;
  double multiplications_ = 0;
  double expansion_ = 0;
};

}  // namespace fgsm::onnx
