#include "boundary.hpp"

opvet::AttributeMap MakeAttrs() { return {{"body", Subgraph{3}}}; }

opvet::Shape MakeShape() { return {"batch", opvet::Dim::Unknown(), 3}; }

void CheckLoop(opvet::AttributeMap attrs) {
  opvet::OpAttrChecker loop("loop");
  loop.AddAttrChecker<Subgraph>("body").AddCustomChecker(
      [](const Subgraph& body) { return body.nodes > 0; }, "a graph with nodes");
  loop.Check(&attrs);
}
