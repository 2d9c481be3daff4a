// Reports, results, shapes, dtypes and tensors: the vocabulary of every check.
#pragma once

#include "opvet/core/dtype_set.hpp"
#include "opvet/core/fail.hpp"
#include "opvet/core/int_list.hpp"
#include "opvet/core/report.hpp"
#include "opvet/core/result.hpp"
#include "opvet/core/scalar.hpp"
#include "opvet/core/shape.hpp"
#include "opvet/core/shape_list.hpp"
#include "opvet/core/tensor.hpp"
#include "opvet/sizes/require.hpp"
#include "opvet/version.hpp"
