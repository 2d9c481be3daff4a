// opvet for nlohmann-json: attribute maps, tensor descriptions and model descriptions.
#pragma once

#include "opvet/adapters/json/attributes.hpp"
#include "opvet/adapters/json/model_desc.hpp"
#include "opvet/adapters/json/tensor_spec.hpp"
