#pragma once

#include "autodiff/op.h"

namespace fgsm {

/// The indices start, start + step, ... along one axis, `count` of them. The step may be negative.
struct Section {
  int axis;
  int start;
  int count;
  int step = 1;
};

class Slice final : public Op {
 public:
  explicit Slice(Section section) : section(section) {}
  const char* name() const override { return "Slice"; }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;

  const Section section;
};

/// Slice's transpose: zeros, `extent` long on the section's axis, with the input in the section.
class Embed final : public Op {
 public:
  Embed(Section section, int extent) : section(section), extent(extent) {}
  const char* name() const override { return "Pad"; }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;

  const Section section;
  const int extent;
};

Value slice(const Value& x, Section section);
/// Pads with zeros; a negative amount crops.
Value pad(const Value& x, int axis, int before, int after);

}  // namespace fgsm
