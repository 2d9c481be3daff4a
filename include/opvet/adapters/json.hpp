// opvet for nlohmann-json: attribute maps, tensor and model descriptions, and registries.
#pragma once

#include "opvet/adapters/json/attributes.hpp"
#include "opvet/adapters/json/model_desc.hpp"
#include "opvet/adapters/json/registry_reader.hpp"
#include "opvet/adapters/json/registry_writer.hpp"
#include "opvet/adapters/json/tensor_spec.hpp"
