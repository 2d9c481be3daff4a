// Soundness of a shape rule: hiding part of a valid case never makes it invalid, never gives a
// size that contradicts the real one, and never a condition that the real sizes break.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "opvet/core.hpp"

namespace support {

using Shapes = std::vector<opvet::Shape>;
using ShapeRule = std::function<opvet::Result<Shapes>(const Shapes&)>;

inline opvet::Result<Shapes> AsShapes(const opvet::Result<opvet::Shape>& result) {
  if (!result.ok()) return result.report();
  return {Shapes{*result}, result.report()};
}

inline opvet::Result<Shapes> AsShapes(const opvet::Result<opvet::ShapeList>& result) {
  if (!result.ok()) return result.report();
  return {Shapes(result->begin(), result->end()), result.report()};
}

/// A name tells the size that it hides: "a3" and "b3" are both 3.
inline opvet::Dim NameFor(const opvet::Dim& size, char letter) { return letter + size.ToString(); }

/// `size` with the numbers that its names hide.
inline opvet::Dim Revealed(const opvet::Dim& size) {
  return opvet::detail::ReplaceNames(size, [](const opvet::Dim& name) {
    return opvet::Dim(std::stoll(std::string(name.name().substr(1))));
  });
}

/// Whether `inferred` may turn out to be `real`.
inline bool Allows(const opvet::Shape& inferred, const opvet::Shape& real) {
  if (!inferred.has_rank()) return true;
  if (inferred.rank() != real.rank()) return false;
  for (int64_t axis = 0; axis < real.rank(); ++axis) {
    const opvet::Dim& size = inferred[axis];
    // A step towards a size this large may overflow, as in `(3 * n + 3) // 4`.
    if (size.is_named() && real[axis].size() > (int64_t{1} << 60U) && Revealed(size).is_invalid())
      continue;
    if (size != opvet::Dim::Unknown() && Revealed(size) != real[axis]) return false;
  }
  return true;
}

/// Hides each size and each rank of `inputs` alone, then several at random. Gives the first
/// counterexample, or nothing. A negative entry of a list is no size, so it gets no name.
inline std::string FindUnsoundness(const ShapeRule& rule, const Shapes& inputs, const Shapes& real,
                                   std::mt19937* random) {
  std::vector<Shapes> variants;
  for (size_t i = 0; i < inputs.size(); ++i) {
    variants.emplace_back(inputs)[i] = opvet::Shape::UnknownRank();
    for (int64_t axis = 0; axis < inputs[i].rank(); ++axis) {
      const opvet::Dim& size = inputs[i][axis];
      variants.emplace_back(inputs)[i][axis] = opvet::Dim::Unknown();
      if (size.size() >= 0) variants.emplace_back(inputs)[i][axis] = NameFor(size, 'a');
    }
  }
  for (int round = 0; round < 8; ++round) {
    for (opvet::Shape& shape : variants.emplace_back(inputs)) {
      for (int64_t axis = 0; axis < shape.rank(); ++axis) {
        const auto choice = (*random)() % 8;
        opvet::Dim& size = shape[axis];
        if (choice == 0) size = opvet::Dim::Unknown();
        if (choice >= 4 && size.size() >= 0) size = NameFor(size, choice == 4 ? 'b' : 'a');
      }
      if ((*random)() % 10 == 0) shape = opvet::Shape::UnknownRank();
    }
  }
  for (const Shapes& variant : variants) {
    const opvet::Result<Shapes> result = rule(variant);
    bool sound = result.ok() && result->size() == real.size();
    for (size_t i = 0; sound && i < real.size(); ++i) sound = Allows((*result)[i], real[i]);
    opvet::Report report = result.report();
    std::string broken;
    for (const opvet::Condition& condition : opvet::detail::ReportEditor::TakeConditions(report)) {
      if (opvet::detail::MapSizes(condition, &Revealed).is_false())
        broken = " if " + condition.ToString();
    }
    if (sound && broken.empty()) continue;
    return opvet::detail::Format(
        "{} gives {}, but {} gives {}",
        {inputs, real, variant,
         result.ok() ? opvet::detail::Show(*result) + broken : result.report().ToString()});
  }
  return {};
}

}  // namespace support
