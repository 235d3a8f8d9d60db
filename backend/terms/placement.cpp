#include "terms/placement.hpp"

#include "base/text.hpp"
#include "generate/step_writer.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

namespace vex::detail {
namespace {

constexpr unsigned deepest_branch = 200; // Clang lets 256 braces nest
constexpr unsigned deepest_saving = 32;
constexpr std::size_t most_repeated_steps = 100'000;

/// What computing a value involves, with all that it stands on. Each includes those before it.
enum class burden { none, cost, fault, effect };

burden burden_of(const expr_node& step) {
    if (may_write(step)) return burden::effect;
    const bool calls_user = step.function && step.function->written_by == author::user;
    if (calls_user || step.checks_indices || step.dereferences() || divides_integers(step))
        return burden::fault;
    return step.calls > 0 ? burden::cost : burden::none;
}

class placer {
public:
    explicit placer(const tape& steps)
        : tape_(steps), burdens_(steps.steps.size()), uses_(steps.steps.size()) {
        for (std::size_t n = 0; n < burdens_.size(); ++n) {
            const tape::step& taken = tape_.steps[n];
            if (taken.structure != nullptr) burdens_[n] = burden_of(*taken.structure);
            for (const std::uint32_t input : tape_.inputs_of(taken))
                if (input != tape::no_input) burdens_[n] = std::max(burdens_[n], burdens_[input]);
        }
    }

    placement place_all() && {
        placed_.outcomes.resize(1 + tape_.stores.size());
        uses_[tape_.result].push_back({0, outcome, 0});
        for (std::size_t k = 0; k < tape_.stores.size(); ++k)
            uses_[tape_.stores[k].value].push_back({0, outcome, k + 1});
        for (std::size_t n = uses_.size(); n-- > 0;)
            place(n);
        placed_.blocks = blocks_.size();
        return std::move(placed_);
    }

private:
    static constexpr std::size_t outcome = ~std::size_t{0};

    struct use {
        std::size_t block;
        std::size_t user; ///< a placed step, or `outcome`
        std::size_t input;
    };

    struct code_block {
        std::size_t outer = 0;
        unsigned depth = 0;
    };

    void place(std::size_t number) {
        std::vector<use> uses = std::move(uses_[number]);
        if (uses.empty() &&
            (burdens_[number] == burden::effect || tape_.steps[number].what == tape::action::parameter))
            add_step(number, 0);

        choose_blocks(number, uses);
        std::ranges::sort(uses, {}, &use::block);
        for (std::size_t k = 0; k < uses.size(); ++k) {
            if (k == 0 || uses[k].block != uses[k - 1].block) add_step(number, uses[k].block);
            ++placed_.steps.back().uses;
            auto& inputs = uses[k].user == outcome ? placed_.outcomes : placed_.steps[uses[k].user].inputs;
            inputs[uses[k].input] = placed_.steps.size() - 1;
        }
    }

    /// Changes the block of each use to the one that computes the value for it.
    void choose_blocks(std::size_t number, std::vector<use>& uses) const {
        const burden involved = burdens_[number];
        if (involved != burden::none) move_outwards(uses);
        const auto is_apart = [&](const use& each) {
            return each.block != uses.front().block || blocks_[each.block].depth > deepest_saving;
        };
        if (involved == burden::none || (involved == burden::cost && std::ranges::any_of(uses, is_apart)))
            for (use& each : uses)
                each.block = 0;
        if (involved == burden::effect && !uses.empty() && uses.front().block != 0)
            throw error(
                "a lambda calls a function that may write through a pointer, and needs the result on "
                "only one side of a choice; make the parameter a pointer to const, or move the choice "
                "into the function");
    }

    /// Moves each use to the outermost block around it in which the value is needed, whatever is chosen.
    void move_outwards(std::vector<use>& uses) const {
        // Blocks come after those around them, and the second side of a choice has an even number.
        std::set<std::size_t, std::greater<>> needing;
        for (const use& each : uses)
            needing.insert(each.block);
        for (const std::size_t block : needing)
            if (block > 0 && block % 2 == 0 && needing.contains(block - 1))
                needing.insert(blocks_[block].outer);
        for (use& each : uses)
            for (std::size_t block = each.block; block != 0; block = blocks_[block].outer)
                if (needing.contains(blocks_[block].outer)) each.block = blocks_[block].outer;
    }

    void add_step(std::size_t number, std::size_t block) {
        if (blocks_[block].depth > deepest_branch ||
            placed_.steps.size() > uses_.size() + most_repeated_steps)
            throw error(
                formatted("a lambda guards indices, divisions or calls by choices that nest more than {} "
                          "deep, or that repeat more than {} steps; write a VEX_FUNCTION",
                          deepest_branch, most_repeated_steps));
        const tape::step& taken = tape_.steps[number];
        const auto inputs = tape_.inputs_of(taken);
        placed_step& added = placed_.steps.emplace_back(placed_step{number, block});
        added.inputs.resize(inputs.size());
        if (taken.structure != nullptr && chooses(*taken.structure)) {
            added.branches = blocks_.size();
            blocks_.resize(blocks_.size() + 2, {block, blocks_[block].depth + 1});
        }
        for (std::size_t k = 0; k < inputs.size(); ++k) {
            if (inputs[k] == tape::no_input) continue;
            std::size_t needed_in = block;
            if (added.branches != 0 && k > 0)
                needed_in = added.branches + (k == 2 || taken.structure->text == "||" ? 1 : 0);
            uses_[inputs[k]].push_back({needed_in, placed_.steps.size() - 1, k});
        }
    }

    const tape& tape_;
    std::vector<burden> burdens_;
    std::vector<std::vector<use>> uses_;
    std::vector<code_block> blocks_ = std::vector<code_block>(1);
    placement placed_;
};

} // namespace

placement place_steps(const tape& steps) {
    return placer(steps).place_all();
}

} // namespace vex::detail
