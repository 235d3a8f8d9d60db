// MapReduce on records of any size. docs/mapreduce.md is the guide.
#pragma once

#include <vexil/context.hpp>
#include <vexil/mapreduce/job.hpp>
#include <vexil/mapreduce/print.hpp>
#include <vexil/mapreduce/random.hpp>
#include <vexil/mapreduce/run.hpp>
#include <vexil/replicate.hpp>
