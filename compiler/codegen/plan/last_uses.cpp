// Invariant of each search: the variable is not read after the node at hand, and nothing that was evaluated before that
// node still borrows from it. No search enters a loop, whose next turn may read it again.
#include "compiler/codegen/plan/last_uses.h"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "compiler/codegen/plan/same_code.h"

namespace devsc {
namespace {

// Each costs a little code.
constexpr int most_releases_of_one_local = 12;

bool is_local(const Node& node, std::uint32_t local) { return node.op == Op::Local && node.index == local; }

// Whether evaluating it again gives the same, and does nothing else.
bool is_repeatable(const Program& program, const Function& function, const Node& place) {
  bool repeatable = true;
  walk(place, [&](const Node& node) {
    const bool is_pure = node.op == Op::Primitive && info(node.primitive()).source == PrimitiveInfo::Pure;
    repeatable = repeatable && (is_pure || is_path(node) || node.op == Op::Local || node.op == Op::Field ||
                                node.op == Op::Literal || node.op == Op::Constant);
  });
  return repeatable && program.is_variable(function.owner, root_of(place));
}

// A variable, and the members that lead on from it up to the first index.
std::vector<std::uint32_t> members_on(const Node& place) {
  std::vector<std::uint32_t> members;
  for (const Node* step = &place; is_path(*step); step = &(*step)[0]) {
    if (step->op == Op::Member) {
      members.insert(members.begin(), step->index);
    } else {
      members.clear();
    }
  }
  return members;
}

bool may_overlap(const Node& one, const Node& other) {
  if (!is_same(root_of(one), root_of(other))) return false;
  const std::vector<std::uint32_t> ours = members_on(one);
  const std::vector<std::uint32_t> theirs = members_on(other);
  const auto [left, right] = std::ranges::mismatch(ours, theirs);
  return left == ours.end() || right == theirs.end();
}

bool may_read(const Node& node, const Node& place) {
  if (may_overlap(node, place)) return true;
  if (!is_path(node))
    return std::ranges::any_of(node.operands, [&](const Node& operand) { return may_read(operand, place); });
  const Node* step = &node;
  for (; is_path(*step); step = &(*step)[0]) {
    if (step->op != Op::Member && may_read((*step)[1], place)) return true;
  }
  return !step->operands.empty() && may_read(*step, place);
}

class Finder {
 public:
  Finder(const Program& program, FunctionId id, Consumption& consumption)
      : program_(program),
        id_(id),
        function_(program[id]),
        consumption_(consumption),
        mentions_(function_.locals.size()) {}

  LastUses run() {
    number(function_.body);
    for (std::uint32_t parameter = 0; parameter < function_.parameter_count; ++parameter) {
      if (consumption_.consumes(id_, parameter)) release_local(parameter, function_.body);
    }
    walk(function_.body, [&](const Node& node) {
      for (const Node& statement : node.operands) {
        if (node.op == Op::Block && statement.op == Op::Declare && is_managed(statement[0].type))
          release_local(statement.index, node);
      }
      if (node.op == Op::Assign && is_managed(node[0].type)) release_replaced(node[0], node[1]);
    });
    return std::move(found_);
  }

 private:
  // The numbers of a node and all below it, as walk() meets them.
  struct Stretch {
    std::size_t first, end;
  };

  void number(const Node& node) {
    const std::size_t first = count_++;
    if (node.op == Op::Local || node.op == Op::Declare) mentions_[node.index].push_back(first);
    for (const Node& operand : node.operands) number(operand);
    stretches_[&node] = {first, count_};
  }

  std::span<const std::size_t> mentions_in(const Node& node) const {
    const Stretch stretch = stretches_.at(&node);
    return {std::ranges::lower_bound(mentions_[local_.index], stretch.first),
            std::ranges::lower_bound(mentions_[local_.index], stretch.end)};
  }

  // The operand that holds a mention, if one does.
  const Node* operand_at(const Node& node, std::size_t mention) const {
    const auto after = std::ranges::upper_bound(node.operands, mention, {},
                                                [&](const Node& each) { return stretches_.at(&each).first; });
    return after == node.operands.begin() ? nullptr : &after[-1];
  }

  void release_local(std::uint32_t local, const Node& scope) {
    local_ = {Op::Local, function_.locals[local].type, scope.where, local};
    releases_left_ = most_releases_of_one_local;
    search(scope);
  }

  void note(std::multimap<const Node*, Node>& releases, const Node& node) {
    if (releases_left_-- > 0) releases.emplace(&node, local_);
  }

  void search(const Node& node) {
    const std::span<const std::size_t> mentions = mentions_in(node);
    if (releases_left_ <= 0 || mentions.empty() || has_trait(node.op, trait::Loop)) return;
    if (node.op == Op::If || node.op == Op::Match) return search_arms(node);
    const Node* last = operand_at(node, mentions.back());
    if (last == nullptr) return;
    if (node.op == Op::Block && last != &node.operands.back()) note(found_.before, last[1]);
    if (is_worth_owning(node)) note(found_.after_operands, node);
    if (node.op == Op::Block || last == operand_at(node, mentions.front())) search(*last);
  }

  void search_arms(const Node& node) {
    for (std::size_t at = 0; at < node.operands.size() && releases_left_ > 0; ++at) {
      const Node& arm = node[at];
      if (at % 2 == 0 && at + 1 < node.operands.size()) continue;
      if (mentions_in(arm).empty() && arm.writes) note(found_.before, arm);
      search(arm);
    }
  }

  bool is_worth_owning(const Node& node) const {
    if (program_.changes_place(node)) return !is_local(root_of(node[0]), local_.index);
    if (node.op == Op::Join) return is_local(node[0], local_.index);
    for (std::uint32_t at = 0; node.op == Op::Call && at < node.operands.size(); ++at) {
      if (program_[node.callee()].has(WritesState)) return true;
      if (is_local(root_of(node[at]), local_.index) && consumption_.consumes(node.callee(), at)) return true;
    }
    return false;
  }

  // In `xs = added(xs, 1)` the old value is not needed once the call has it.
  void release_replaced(const Node& place, const Node& value) {
    if (value.writes || !is_repeatable(program_, function_, place)) return;
    const bool is_state = root_of(place).op == Op::Field || (function_.is_method && root_of(place).index == 0);
    bool callee_may_read = false;
    walk(value, [&](const Node& node) {
      callee_may_read = callee_may_read || (node.op == Op::Call && program_.has(node.callee(), ReadsFields));
    });
    if (is_state && callee_may_read) return;
    const auto reads = [&](const Node& operand) { return may_read(operand, place); };
    for (const Node* node = &value; !has_trait(node->op, trait::Loop) && !is_path(*node);) {
      const bool takes = node->op == Op::Call || node->op == Op::Join || node->op == Op::Declare;
      if (takes && std::ranges::any_of(node->operands, [&](const Node& operand) { return is_same(operand, place); })) {
        found_.after_operands.emplace(node, place);
        return;
      }
      if (std::ranges::count_if(node->operands, reads) != 1) return;
      node = &*std::ranges::find_if(node->operands, reads);
    }
  }

  const Program& program_;
  FunctionId id_;
  const Function& function_;
  Consumption& consumption_;
  std::size_t count_ = 0;
  std::unordered_map<const Node*, Stretch> stretches_;
  std::vector<std::vector<std::size_t>> mentions_;  // by local
  Node local_;
  int releases_left_ = 0;
  LastUses found_;
};

}  // namespace

Consumption::Consumption(const Program& program) : program_(program) {
  for (const Function& function : program.functions) {
    walk(function.body, [&](const Node& node) {
      if (node.op == Op::Call) called_.insert(node.callee());
    });
  }
}

// A caller must own what it passes to one that changes state in any case. Of the others, those that build on a
// parameter want it.
bool Consumption::consumes(FunctionId function, std::uint32_t parameter) {
  const Function& code = program_[function];
  if (!called_.contains(function) || !is_managed(code.locals[parameter].type)) return false;
  if (code.has(WritesSelf | WritesState)) return parameter > 0 || !code.has(WritesSelf);
  const auto [entry, is_new] = consumed_.try_emplace(function);
  if (!is_new) return entry->second.contains(parameter);
  std::set<std::uint32_t> wanted;
  walk(code.body, [&](const Node& node) {
    for (std::uint32_t at = 0; at < node.operands.size(); ++at) {
      if (node[at].op != Op::Local) continue;
      if ((node.op == Op::Declare && code.locals[node.index].assignable) || (node.op == Op::Join && at == 0) ||
          (node.op == Op::Call && !code.recursive && consumes(node.callee(), at)))
        wanted.insert(node[at].index);
    }
  });
  entry->second = std::move(wanted);
  return entry->second.contains(parameter);
}

LastUses find_last_uses(const Program& program, FunctionId function, Consumption& consumption) {
  return Finder(program, function, consumption).run();
}

}  // namespace devsc
