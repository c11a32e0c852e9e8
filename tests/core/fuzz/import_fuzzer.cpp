// Any bytes must give a classifier or an `Error`. A small classifier is also run in both directions.
#include <algorithm>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <random>
#include <string>

#include "autodiff/network.h"
#include "onnx/import.h"
#include "ops/conv.h"
#include "ops/max_pool.h"
#include "tensor/error.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace {

bool isQuickToRun(const fgsm::Value& logits) {
  double work = 0;
  for (const fgsm::Value& value : fgsm::topologicalOrder({logits})) {
    double per_element = 1;
    if (value.as<fgsm::Conv>() != nullptr) per_element = value.inputs()[1].size() / value.shape().back();
    if (const auto* pool = value.as<fgsm::MaxPool>()) per_element = pool->window.taps();
    work += per_element * value.size();
  }
  return work < 1e6;
}

std::string mutateBytes(std::string bytes) {
  const size_t size = bytes.size();
  bytes.resize(size + 16);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
  return bytes;
}

int64_t boundaryNumber(std::minstd_rand& random) {
  if (random() % 4 != 0) return static_cast<int64_t>(random() % 14) - 4;
  const uint64_t near_power = (uint64_t{1} << random() % 64) + random() % 3 - 1;
  return static_cast<int64_t>(random() % 2 != 0 ? near_power : -near_power);
}

/// The message's fields, each with its key. None if the bytes are not a message.
std::vector<std::string> splitFields(const std::string& message) {
  std::vector<std::string> fields;
  try {
    protozero::pbf_reader reader(message);
    for (size_t start = 0; reader.next(); start += fields.back().size()) {
      const char* cursor = message.data() + message.size() - reader.length();
      const bool sized = reader.wire_type() == protozero::pbf_wire_type::length_delimited;
      if (sized && protozero::decode_varint(&cursor, message.data() + message.size()) > message.size()) return {};
      reader.skip();
      fields.push_back(message.substr(start, message.size() - reader.length() - start));
    }
  } catch (const protozero::exception&) {
    fields.clear();
  }
  return fields;
}

/// Changes one field at any depth and keeps the lengths around it right, which changing bytes alone seldom does.
std::string mutateMessage(const std::string& message, std::minstd_rand& random) {
  std::vector<std::string> fields = splitFields(message);
  if (fields.empty()) {
    // Raw tensors of int64 hold shapes, axes and indices.
    if (message.empty() || message.size() % 8 != 0 || random() % 4 == 0) return mutateBytes(message);
    const int64_t number = boundaryNumber(random);
    return std::string(message).replace(random() % (message.size() / 8) * 8, 8, reinterpret_cast<const char*>(&number),
                                        8);
  }
  const auto pick = [&]() -> std::string& { return fields[random() % fields.size()]; };
  std::string& longer = *std::max(&pick(), &pick(), [](auto* a, auto* b) { return a->size() < b->size(); });
  const std::string old = std::exchange(longer, "");
  protozero::pbf_reader reader(old);
  reader.next();
  const uint32_t tag = reader.tag();
  protozero::pbf_writer writer(longer);
  if (const auto choice = random() % 16; choice < 2) {
    if (choice == 1) longer = old + old;
  } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
    const std::string inner = reader.get_string();
    writer.add_bytes(tag, choice == 2 ? mutateBytes(inner) : mutateMessage(inner, random));
  } else if (reader.wire_type() == protozero::pbf_wire_type::varint) {
    writer.add_int64(tag, boundaryNumber(random));
  } else {
    writer.add_fixed32(tag, static_cast<uint32_t>(random() << 1));
  }
  std::string mutated;
  for (const std::string& field : fields) mutated += field;
  return mutated;
}

}  // namespace

// libFuzzer fixes the names of these two.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string message(data, data + size);
  for (auto rounds = random() % 3 + 1; rounds > 0; --rounds) message = mutateMessage(message, random);
  return message.copy(reinterpret_cast<char*>(data), max_size);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    fgsm::onnx::ImportOptions options;
    for (const std::string& name : fgsm::onnx::summarise(bytes).external_files) {
      options.external_files.push_back({name, bytes});
    }
    fgsm::onnx::Classifier classifier;
    try {
      classifier = fgsm::onnx::importClassifier(bytes, options);
    } catch (const fgsm::Error& error) {
      if (error.code() != fgsm::ErrorCode::InvalidOption) throw;
      options.width = 16;
      options.height = 12;
      classifier = fgsm::onnx::importClassifier(bytes, options);
    }
    if (classifier.pixels.size() > 100'000 || !isQuickToRun(classifier.logits)) return 0;
    fgsm::Network network(classifier.pixels, classifier.logits);
    network.forward(std::vector<float>(network.inputSize(), 0.5F));
    network.backward(std::vector<float>(network.outputSize(), 1));
  } catch (const fgsm::Error&) {
    // A typed refusal is a right answer.
    return 0;
  }
  return 0;
}
