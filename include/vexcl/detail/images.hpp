// OpenCL's images, as arguments of user functions.
//
// A kernel keeps its operands in a struct, and OpenCL allows no image there. So such a call has a kernel of
// its own, which runs first, and is a vector to the expression around it.
#pragma once

// First, so that the driver's header chooses the version of OpenCL.
#include <vexil/opencl.hpp>

#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/function.hpp>
#include <vexil/views/permutation.hpp>

#include <concepts>
#include <string>
#include <tuple>

namespace vex {

#define VEXIL_IMAGE(wrapper, name)       \
    template <>                          \
    struct type_name_impl<cl::wrapper> { \
        static std::string get() {       \
            return name;                 \
        }                                \
    }
VEXIL_IMAGE(Image1D, "image1d_t");
VEXIL_IMAGE(Image2D, "image2d_t");
VEXIL_IMAGE(Image3D, "image3d_t");
#undef VEXIL_IMAGE

namespace detail {

template <class Function, class Result, class... Arguments>
struct image_call : leaf<node_kind::vector, Result> {
    void collect(const collector& into) const {
        add_computed_vector(into, type_of<Result>(), lower(arguments),
                            [call = *this](const layout& shape) { return call.compute(shape); });
    }

    vector_storage compute(const layout& shape) const {
        if (shape.parts() != 1)
            throw error("an image belongs to one device, and this expression is on several");
        const vector<Result> results(shape.queues, shape.size());
        const backend::command_queue& queue = shape.queues.front();
        backend::kernel kernel(queue, text(queue), "call_on_images");
        std::apply(
            [&](const auto&... each) { kernel(queue, shape.size(), results(0), pass(each, shape)...); },
            arguments.members);
        return results.storage();
    }

    template <class T>
    static const T& pass(const scalar<T>& argument, const layout&) {
        return argument.value;
    }

    template <class T>
    static buffer pass(const pointer<T>& argument, const layout&) {
        return argument.items.shape().parts() == 0 ? buffer() : argument.items.part(0);
    }

    template <class Node>
    static buffer pass(const Node& argument, const layout& shape) {
        vector<typename Node::value_type> items(shape.queues, shape.size());
        items = argument;
        return items(0);
    }

    static std::string text(const backend::command_queue& queue) {
        backend::source_generator source(queue);
        std::string call = source.define(Function::description()) + "(";
        source.begin_kernel("call_on_images").begin_kernel_parameters();
        source.template parameter<std::size_t>("n").template parameter<Result*>("results");
        int count = 0;
        const auto add = [&]<class Node>(const Node*) {
            using T = typename Node::value_type;
            constexpr bool is_uniform = std::same_as<Node, scalar<T>> || std::is_pointer_v<T>;
            const std::string name = "argument" + std::to_string(count);
            source.template parameter<std::conditional_t<is_uniform, T, const T*>>(name);
            call += (count++ == 0 ? "" : ", ") + name + (is_uniform ? "" : "[idx]");
        };
        (add(static_cast<const Arguments*>(nullptr)), ...);
        source.end_kernel_parameters().grid_stride_loop().new_line() << "results[idx] = " << call << ");";
        return source.end_kernel().str();
    }

    tuple_node<Arguments...> arguments;
};

template <class Result, class... Parameters>
    requires(std::derived_from<std::remove_cvref_t<Parameters>, cl::Image> || ...)
struct caller<Result, Parameters...> {
    template <class Function, class... Arguments>
    static const image_call<Function, storable_t<Result>, node_t<const Arguments&>...>
    call(const Arguments&... arguments) {
        return {{}, detail::tuple_of(arguments...)};
    }
};

} // namespace detail
} // namespace vex
