// Describes a model's inputs and outputs, and checks real tensors against that.
#pragma once

#include "opvet/model/model_desc.hpp"
#include "opvet/shapes.hpp"
