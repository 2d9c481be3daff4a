// Reads and verifies a program saved by `torch.export`. It needs nlohmann-json.
#pragma once

#include "opvet/adapters/torch_export/dialects.hpp"
#include "opvet/adapters/torch_export/parse.hpp"
#include "opvet/adapters/torch_export/program.hpp"
#include "opvet/adapters/torch_export/validate.hpp"
#include "opvet/graph.hpp"
