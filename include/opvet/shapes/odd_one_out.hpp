// Outvoting, for the rules that take a list of shapes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "opvet/core/dissent.hpp"
#include "opvet/core/shape_list.hpp"

namespace opvet::detail {

/// The positions of two or more that agree with each other, if none agrees with `origin`. A
/// negative `vote(i)` abstains, as all before `origin` must.
template <typename Vote>
OPVET_COLD HeapVector<size_t> Outvoters(size_t count, size_t origin, const Vote& vote) {
  HeapVector<size_t> voters;
  HeapVector<std::string> votes;
  for (size_t i = origin + 1; i < count; ++i) {
    const int64_t value = vote(i);
    if (value == vote(origin)) return {};
    if (value < 0) continue;
    voters.push_back(i);
    votes.push_back(Show(value));
  }
  HeapVector<size_t> faction = LargestFaction(votes);
  for (size_t& member : faction) member = voters[member];
  return faction;
}

/// `CiteWitnesses` for the shapes at these positions.
OPVET_COLD inline Report CiteShapes(const Report& error, const ShapeListView& shapes,
                                    const HeapVector<size_t>& positions) {
  HeapVector<std::string> witnesses;
  for (const size_t i : positions)
    witnesses.push_back(Format("`{}` {}", {shapes.label(i), shapes[i]}));
  return CiteWitnesses(error, witnesses);
}

}  // namespace opvet::detail
