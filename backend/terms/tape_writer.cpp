// Writes a tape as the function that its author might have written by hand.
//
// A value that is used once stands in the text of its user, so that the compiler contracts and vectorises it
// alike. Any other gets a variable.
#include "base/text.hpp"
#include "generate/step_writer.hpp"
#include "terms/checked_items.hpp"
#include "terms/placement.hpp"
#include "terms/tape.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <utility>

namespace vex::detail {
namespace {

// Compilers limit how deep brackets nest.
constexpr unsigned deepest_text = 16;

struct traced_value {
    std::string text{};
    unsigned nesting = 0; ///< of the values in that text
};

type_ref shared_copy(const type_info& type) {
    return std::make_shared<type_info>(type);
}

class tape_writer final : step_writer {
public:
    tape_writer(const tape& steps, std::span<const operand> operands, number_source numbers)
        : step_writer(names_), tape_(steps), operands_(operands), numbers_(numbers),
          placed_(place_steps(steps)), values_(placed_.steps.size()), blocks_(placed_.blocks),
          is_checked_(operands.size()) {
        if (numbers == number_source::literal_divisors) literals_ = divisors(steps, operands);
    }

    traced_function write_whole() {
        for (current_ = values_.size(); current_-- > 0;)
            write_value();

        std::string& body = blocks_.front();
        for (std::size_t k = 0; k < tape_.stores.size(); ++k)
            body += formatted("*vex_item{} = {};\n", tape_.stores[k].parameter,
                              values_[placed_.outcomes[k + 1]].text);
        function_.body = formatted("{}return {};", body, values_[placed_.outcomes.front()].text);
        function_.result = shared_copy(type_at(tape_.result));

        std::vector<expr> captures = declare_captures();
        names_.define_for(function_);
        return {make_function(std::move(function_)),
                captures.empty() ? nullptr : make_tuple(std::move(captures))};
    }

private:
    const placed_step& place() const { return placed_.steps[current_]; }
    const tape::step& step() const { return tape_.steps[place().number]; }

    const type_info& type_at(std::size_t number) const {
        const type_info& type = *tape_.steps[number].type;
        return type.pointee ? *type.pointee : type;
    }

    void write_value() {
        traced_value& value = values_[current_];
        if (step().what == tape::action::parameter)
            value.text = write_parameter();
        else if (step().what == tape::action::zero)
            value.text = declare(zero_of(*step().type));
        else if (step().what == tape::action::with_member)
            value.text = write_change();
        else if (place().branches != 0 && has_statements(place().branches))
            value.text = write_branches(place().branches);
        else
            write_in_line(value);
    }

    std::string write_parameter() {
        const std::string name = formatted("vex_item{}", place().number);
        function_.parameters.push_back({shared_copy(*step().type), name});
        return step().type->pointee ? declare("*" + name) : name;
    }

    void write_in_line(traced_value& value) {
        const bool is_member = step().what == tape::action::member;
        value.text = is_member ? input(0) + path() : write(*step().structure, step().place);
        const auto inputs = tape_.inputs_of(step());
        for (std::size_t k = 0; k < inputs.size(); ++k)
            if (inputs[k] != tape::no_input)
                value.nesting = std::max(value.nesting, values_[place().inputs[k]].nesting + 1);
        const bool has_effects = !is_member && may_write(*step().structure);
        if (place().uses != 1 || has_effects || value.nesting >= deepest_text) value = {declare(value.text)};
    }

    /// A run of changes to one struct shares a variable.
    std::string write_change() {
        const placed_step& before = placed_.steps[place().inputs.front()];
        const bool continues = tape_.steps[before.number].what == tape::action::with_member &&
                               before.uses == 1 && before.block == place().block;
        const std::string name = continues ? input(0) : declare(input(0));
        add_statement(formatted("{}{} = {};\n", name, path(), input(1)));
        return name;
    }

    bool has_statements(std::size_t branches) const {
        return !blocks_[branches].empty() || !blocks_[branches + 1].empty();
    }

    std::string write_branches(std::size_t branches) {
        const auto [condition, then, otherwise] = write_choice(*step().structure, step().place);
        add_statement(formatted("{0} {1};\nif ({2}) {{\n{3}{1} = {4};\n}} else {{\n{5}{1} = {6};\n}}\n",
                                names_.type(type_at(place().number)), variable(), condition,
                                blocks_[branches], then, blocks_[branches + 1], otherwise));
        return variable();
    }

    std::string declare(const std::string& text) {
        add_statement(formatted("{} {} = {};\n", names_.type(type_at(place().number)), variable(), text));
        return variable();
    }

    std::string variable() const { return formatted("vex_value{}", values_.size() - current_); }
    void add_statement(const std::string& text) { blocks_[place().block] += text; }
    std::string path() const { return member_path(type_at(tape_.inputs_of(step()).front()), step().place); }
    std::string input(std::size_t number) override { return values_[place().inputs[number]].text; }

    std::string leaf(const expr_node& value, std::size_t slot) override {
        const std::uint32_t number = tape_.captures[slot];
        const auto* scalar = std::get_if<scalar_data>(&operands_[number].data);
        if (std::ranges::count(literals_, number) > 0)
            return write(*make_literal(value.type, scalar->bytes.data()), 0);
        if (scalar == nullptr || numbers_ != number_source::table) return formatted("vex_capture{}", number);
        if (offsets_.empty()) offsets_ = table_offsets(operands_);
        return formatted("(*(__global const {}*)(vex_table + {}))", names_.type(*value.type),
                         offsets_[number]);
    }

    std::string item(std::size_t slot, const expr_node& index, const std::string& spelled) override {
        const expr_node* source = &index;
        if (index.kind == node_kind::parameter)
            source = tape_.steps[tape_.inputs_of(step())[std::stoul(index.text)]].structure;
        const std::uint32_t number = tape_.captures[slot];
        if (source != nullptr && source->kind == node_kind::unchecked)
            return formatted("vex_capture{}[{}]", number, spelled);
        is_checked_[number] = true;
        return formatted("{}(vex_checked{}, {})", names_.function(checked_reader(operands_[number].type)),
                         number, spelled);
    }

    std::vector<expr> declare_captures() {
        std::vector<expr> captures;
        const auto add = [&](expr structure, std::string name) {
            function_.parameters.push_back({structure->type, std::move(name)});
            captures.push_back(std::move(structure));
        };
        for (std::size_t n = 0; n < operands_.size(); ++n) {
            const type_ref& type = operands_[n].type;
            if (is_checked_[n]) {
                add(checked_items(type), formatted("vex_checked{}", n));
                function_.body.insert(0, formatted("__global {0}* vex_capture{1} = vex_checked{1}.items;\n",
                                                   names_.type(*type), n));
            } else if (operands_[n].is_pointer) {
                add(address_structure(type), formatted("vex_capture{}", n));
            } else if (numbers_ != number_source::table ||
                       !std::holds_alternative<scalar_data>(operands_[n].data)) {
                add(make_leaf(node_kind::scalar, type), formatted("vex_capture{}", n));
            }
        }
        if (numbers_ == number_source::table) add(address_structure(type_of<std::uint8_t>()), "vex_table");
        return captures;
    }

    body_vocabulary names_;
    const tape& tape_;
    std::span<const operand> operands_;
    number_source numbers_;
    short_list<std::uint32_t> literals_;
    std::vector<std::size_t> offsets_;

    function_info function_{.name = "lambda", .result = {}, .parameters = {}, .body = {}};
    placement placed_;
    std::vector<traced_value> values_; ///< one for each placed step
    std::vector<std::string> blocks_;
    std::vector<bool> is_checked_;
    std::size_t current_ = 0;
};

} // namespace

short_list<std::uint32_t> divisors(const tape& steps, std::span<const operand> operands) {
    short_list<std::uint32_t> found;
    for (const tape::step& taken : steps.steps) {
        if (taken.structure == nullptr || !divides_integers(*taken.structure)) continue;
        const std::vector<expr>& sides = taken.structure->children;
        if (sides[1]->kind != node_kind::scalar) continue;
        const std::uint32_t number = steps.captures[taken.place + sides[0]->slots];
        const auto* divisor = std::get_if<scalar_data>(&operands[number].data);
        if (divisor == nullptr) continue;
        const auto& bytes = divisor->bytes;
        const auto is_set = [](std::byte each) { return each != std::byte{0}; };
        if (sides[1]->type->is_arithmetic() && std::ranges::any_of(bytes, is_set) &&
            bytes.back() < std::byte{128})
            found.push_back(number);
    }
    return found;
}

std::vector<std::size_t> table_offsets(std::span<const operand> operands) {
    std::vector<std::size_t> offsets{0};
    for (const operand& bound : operands) {
        offsets.back() = round_up(offsets.back(), bound.type->alignment);
        offsets.push_back(offsets.back() +
                          (std::holds_alternative<scalar_data>(bound.data) ? bound.type->size : 0));
    }
    return offsets;
}

traced_function write_function(const tape& steps, std::span<const operand> operands, number_source numbers) {
    return tape_writer(steps, operands, numbers).write_whole();
}

} // namespace vex::detail
