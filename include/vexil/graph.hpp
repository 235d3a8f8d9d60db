// Graphs: the type, its operators and engines, the algorithms, the generators and the readers.
#pragma once

#include <vexil/graph/algorithms.hpp>
#include <vexil/graph/edge_ends.hpp>
#include <vexil/graph/edge_set.hpp>
#include <vexil/graph/file.hpp>
#include <vexil/graph/frontier.hpp>
#include <vexil/graph/gas_engine.hpp>
#include <vexil/graph/generators.hpp>
#include <vexil/graph/graph.hpp>
#include <vexil/graph/print.hpp>
#include <vexil/graph/traversal.hpp>
#include <vexil/graph/vertex_subset.hpp>
#include <vexil/replicate.hpp>
