// Queues, buffers and kernels: what is needed to write a kernel by hand.
#pragma once

#include <vexil/backend/build_options.hpp>
#include <vexil/backend/command_queue.hpp>
#include <vexil/backend/device.hpp>
#include <vexil/backend/device_vector.hpp>
#include <vexil/backend/event.hpp>
#include <vexil/backend/kernel.hpp>
#include <vexil/backend/kernel_cache.hpp>
#include <vexil/backend/source_generator.hpp>
#include <vexil/backend/statistics.hpp>
#include <vexil/error.hpp>
