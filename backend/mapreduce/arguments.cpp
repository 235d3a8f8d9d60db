#include "mapreduce/arguments.hpp"

#include "algorithms/each/operands.hpp"
#include "algorithms/each/repartition.hpp"
#include "base/text.hpp"
#include "mapreduce/dataset.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"

#include <algorithm>

namespace vex::detail::mapreduce {
namespace {

/// What a source gives each call of the map, and on which devices.
struct source_outline {
    std::vector<type_ref> types;
    queue_list queues;
};

source_outline outline_of(const job_input& input) {
    if (const auto* given = std::get_if<const text*>(&input.source))
        return {{type_of<bytes>()}, (*given)->storage().shape().queues};
    if (const auto* given = std::get_if<const text_files*>(&input.source))
        return {{type_of<bytes>()}, (*given)->queues};
    if (const auto* given = std::get_if<dataset_ref>(&input.source))
        return {{(*given)->stored.key_type(), (*given)->stored.value_type()}, (*given)->queues};

    const term all = tuple_term(input.arguments);
    return {{}, first_queues({&all})};
}

std::vector<type_ref> types_of(const std::vector<term>& arguments) {
    std::vector<type_ref> types(arguments.size());
    std::ranges::transform(arguments, types.begin(), [](const term& each) {
        if (each.structure->kind != node_kind::pointer) return each.type();
        return make_pointer_type(each.type(), address_space::global, constness::writable);
    });
    return types;
}

/// Other conversions are left to the device's compiler.
bool may_be_passed(const type_info& given, const type_info& taken) {
    if (given.pointee || taken.pointee)
        return given.pointee && taken.pointee && given.pointee->id == taken.pointee->id;
    const auto is_struct = [](const type_info& type) {
        return type.kind == type_kind::record && !type.is_complex();
    };
    return given.id == taken.id || (!is_struct(given) && !is_struct(taken));
}

std::string name_for_users(const type_info& type) {
    if (type.pointee) return formatted("{}*", name_for_users(*type.pointee));
    if (type.name != "vex_group") return spelling(type);
    const type_info& value = *type.fields[1].type->pointee;
    return formatted("value_group<{}>", value.id == type_of<string_cell>()->id ? "bytes" : spelling(value));
}

/// The rest of a job runs alone, so this is all that the ranks compare of it.
void enter_job(shared_call call, const job_info& job, const job_input& input) {
    if (!call) return;
    call.function(job.map.function).function(job.reduce.function);
    for (const callable* member : {&job.combine, &job.compare}) {
        call.function(member->function);
        if (member->captures.structure) enter_term(call, "lambda", member->captures);
    }
    call.number("direction", static_cast<std::size_t>(job.way));
    if (const auto* given = std::get_if<const text*>(&input.source))
        call.vector((*given)->storage()).argument("the separators", digest_of((*given)->separators()));
    if (const auto* given = std::get_if<const text_files*>(&input.source))
        call.argument("the paths", digest_of(join((*given)->paths, "\n")))
            .argument("the separators", digest_of((*given)->separators));
    if (const auto* given = std::get_if<dataset_ref>(&input.source))
        call.list("the records", (*given)->shares);
    for (const term& argument : input.arguments)
        enter_term(call, "arguments", argument);
}

/// Batches move between devices, where a lambda's vectors, or its table of numbers, would not follow.
void require_few_numbers(const callable& member) {
    if (std::ranges::any_of(member.captures.operands, &operand::is_pointer))
        throw error("MapReduce: a job's lambda can use up to 32 numbers, and no vector");
}

} // namespace

job_arguments::job_arguments(const char* operation, job_mode mode, const job_info& job,
                             const job_input& input)
    : operation_(operation) {
    const auto [own, devices] = outline_of(input);
    enter_job({operation, devices}, job, input);
    const auto& parameters = job.map.function->parameters;
    require_parameters(*job.map.function, 0, own);
    const bool takes_place = !own.empty() && parameters.size() > own.size() &&
                             parameters[own.size()].type->id == type_of<record_place>()->id;
    if (takes_place) place_ = place_parameter::present;
    const std::size_t by_map = parameters.size() - own.size() - (takes_place ? 1 : 0);

    std::size_t by_reduce = 0;
    if (mode == job_mode::reduce && job.reduce.function) {
        require_parameters(*job.reduce.function, 0, {job.map.key, make_group_type(job.map.value)});
        by_reduce = job.reduce.function->parameters.size() - 2;
    }
    const std::vector<term>& given = input.arguments;
    if (given.size() != by_map + by_reduce)
        throw error(formatted("{}: there are {} arguments{}, but the map takes {} and the reduce {}",
                              operation, given.size(), own.empty() ? "" : " after the input", by_map,
                              by_reduce));
    for_map_.assign(given.data(), given.data() + by_map);
    for_reduce_.assign(given.data() + by_map, given.data() + given.size());
    require_parameters(*job.map.function, parameters.size() - by_map, types_of(for_map_));
    if (by_reduce > 0) require_parameters(*job.reduce.function, 2, types_of(for_reduce_));

    if (own.empty()) {
        layout_finder finder(operation);
        for (term& argument : for_map_)
            finder.input("arguments", argument);
        shape_ = finder.find_on(devices);
    } else {
        shape_ = layout::share(devices, 0);
        require_side_data(for_map_);
    }
    require_side_data(for_reduce_);
    if (job.combine && job.combine->facts.is_exact_sum) refuse_exact_plus(); // each batch would be rounded
    require_few_numbers(job.combine);
    require_few_numbers(job.compare);
}

void job_arguments::require_parameters(const function_info& function, std::size_t first,
                                       const std::vector<type_ref>& given) const {
    for (std::size_t n = first; n < first + given.size(); ++n) {
        const type_info* taken = n < function.parameters.size() ? function.parameters[n].type.get() : nullptr;
        if (taken != nullptr && may_be_passed(*given[n - first], *taken)) continue;
        throw error(formatted("{}: parameter {} of the {} is given a value of type {}, but it is {}",
                              operation_, n + 1, function.name, name_for_users(*given[n - first]),
                              taken == nullptr ? "missing" : name_for_users(*taken)));
    }
}

void job_arguments::require_side_data(const std::vector<term>& arguments) const {
    for (const term& argument : arguments) {
        for (const operand& bound : argument.operands) {
            if (std::holds_alternative<scalar_data>(bound.data)) continue;
            const vector_storage* items = bound.vector();
            if (!bound.is_pointer || (bound.reads != reading::own_partition && queues().size() > 1))
                throw error(
                    formatted("{}: side data must be a scalar, or a vector inside replicate()", operation_));
            if (items->shape().parts() > 0)
                require_same_contexts(operation_, queues(), items->shape().queues);
        }
    }
}

// On one device they stay as they are, so that primitives can take them too.
void job_arguments::add(const std::vector<term>& arguments, std::size_t device, std::vector<term>& to) const {
    for (const term& argument : arguments)
        to.push_back(shape_.parts() == 1 ? argument : part_of(argument, shape_, device));
}

} // namespace vex::detail::mapreduce
