// Statistics, checks and comparisons of tensor values, watches, and a store of past steps.
#pragma once

#include "opvet/shapes.hpp"
#include "opvet/values/close.hpp"
#include "opvet/values/elements.hpp"
#include "opvet/values/statistics.hpp"
#include "opvet/values/store.hpp"
#include "opvet/values/summarize.hpp"
#include "opvet/values/view.hpp"
#include "opvet/values/watch.hpp"
