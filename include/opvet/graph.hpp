// Verifies a whole graph, under a dialect.
#pragma once

#include "opvet/graph/dialect.hpp"
#include "opvet/graph/graph.hpp"
#include "opvet/graph/signature_check.hpp"
#include "opvet/graph/verifier.hpp"
#include "opvet/ops.hpp"
