// Turns a fuzzer's bytes into sizes and shapes, and checks a rule on them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <string_view>

#include "extremes.hpp"
#include "fuzz.hpp"
#include "support/soundness.hpp"

namespace fuzz {

/// Reads from the front of an input, and gives zeros once that is used up.
class Operands {
 public:
  explicit Operands(std::string_view input) : rest_(input) {}

  /// All up to the next NUL, so that a bare text is an input too.
  std::string_view Text() {
    const std::string_view text = rest_.substr(0, rest_.find('\0'));
    rest_.remove_prefix(std::min(text.size() + 1, rest_.size()));
    return text;
  }

  uint8_t Byte() {
    if (rest_.empty()) return 0;
    const char byte = rest_.front();
    rest_.remove_prefix(1);
    return static_cast<uint8_t>(byte);
  }

  bool Flag() { return Byte() % 2 != 0; }

  /// Mostly small, so that sizes often agree.
  int64_t Integer() {
    const uint8_t byte = Byte();
    if (byte < 176) return byte % 8;
    if (byte < 200) return -1 - byte % 4;
    return kExtremes[byte % std::size(kExtremes)];
  }

  /// Mostly short, and now and then about as long as the limit on ranks.
  opvet::IntList List() {
    const uint8_t byte = Byte();
    opvet::IntList list;
    for (int count = byte < 250 ? byte % 6 : byte - 189; count > 0; --count) {
      list.push_back(Integer());
    }
    return list;
  }

  /// Shapes whose sizes are all known.
  support::Shapes Shapes(size_t count) {
    support::Shapes shapes;
    while (shapes.size() < count) shapes.emplace_back(opvet::ShapeView(List()));
    return shapes;
  }

  /// Names or forgets some of the sizes, or forgets the rank.
  void Blur(opvet::Shape* shape) {
    for (int64_t axis = 0; axis < shape->rank(); ++axis) {
      const uint8_t choice = Byte() % 8;
      if (choice > 4) {
        (*shape)[axis] = choice == 5 ? opvet::Dim() : opvet::Dim(choice == 6 ? "n" : "\x1b[m");
      }
    }
    if (Byte() % 8 == 7) *shape = opvet::Shape::UnknownRank();
  }

 private:
  std::string_view rest_;
};

/// Runs a rule on `inputs`, and again on them blurred. A valid case must stay so with sizes hidden,
/// unless the first input has one above `largest_size`, where the rule makes no such promise.
inline void CheckRule(const support::ShapeRule& rule, support::Shapes inputs, Operands* operands,
                      int64_t largest_size = INT64_MAX) {
  const auto run = [&] {
    opvet::Result<support::Shapes> result = rule(inputs);
    if (CheckReport(result.report())) std::for_each(result->begin(), result->end(), CheckShape);
    return result;
  };
  const auto is_small = [](const opvet::Shape& shape) { return shape.rank() < 8; };
  bool is_promised = true;
  for (int64_t axis = 0; !inputs.empty() && axis < inputs[0].rank(); ++axis) {
    is_promised = is_promised && inputs[0][axis].size() <= largest_size;
  }
  const opvet::Result<support::Shapes> real = run();
  if (real.ok() && is_promised && !operands->Flag() &&
      std::all_of(inputs.begin(), inputs.end(), is_small)) {
    std::mt19937 random(operands->Byte());
    const std::string fault = support::FindUnsoundness(rule, inputs, *real, &random);
    Require(fault.empty(), "hiding a size of a valid case keeps it valid", fault);
  }
  for (opvet::Shape& shape : inputs) operands->Blur(&shape);
  static_cast<void>(run());
}

}  // namespace fuzz
