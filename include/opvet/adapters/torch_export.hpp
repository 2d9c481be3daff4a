// Reads and verifies a program saved by `torch.export`. It needs nlohmann-json.
#pragma once

#include "opvet/adapters/torch_export/dialects.hpp"
#include "opvet/adapters/torch_export/load.hpp"
#include "opvet/adapters/torch_export/program.hpp"
#include "opvet/adapters/torch_export/verify.hpp"
#include "opvet/graph.hpp"
