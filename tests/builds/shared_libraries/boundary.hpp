// What passes between two shared libraries. Each has hidden visibility, and so its own copy of
// every inline function and variable of opvet.
#pragma once

#include "opvet/attrs.hpp"

struct Subgraph {
  int nodes;
};

/// `body` is a `Subgraph` of 3 nodes.
[[gnu::visibility("default")]] opvet::AttributeMap MakeAttrs();

/// [batch, ?, 3].
[[gnu::visibility("default")]] opvet::Shape MakeShape();

/// Throws unless `attrs` has a `body` that is a `Subgraph` with some nodes.
[[gnu::visibility("default")]] void CheckLoop(opvet::AttributeMap attrs);
