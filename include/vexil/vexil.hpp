// All of Vexil.
#pragma once

#include <vexil/backend.hpp>
#include <vexil/builtins.hpp>
#include <vexil/constants.hpp>
#include <vexil/context.hpp>
#include <vexil/copy.hpp>
#include <vexil/element_index.hpp>
#include <vexil/error.hpp>
#include <vexil/expression.hpp>
#include <vexil/filter.hpp>
#include <vexil/function.hpp>
#include <vexil/functional.hpp>
#include <vexil/operators.hpp>
#include <vexil/partition.hpp>
#include <vexil/permutation.hpp>
#include <vexil/print.hpp>
#include <vexil/raw_pointer.hpp>
#include <vexil/reduce_by_key.hpp>
#include <vexil/reductor.hpp>
#include <vexil/scan.hpp>
#include <vexil/scan_by_key.hpp>
#include <vexil/struct.hpp>
#include <vexil/tie.hpp>
#include <vexil/types.hpp>
#include <vexil/vector.hpp>
