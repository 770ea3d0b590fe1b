#include "compiler/check/captures.h"

#include <algorithm>

#include "compiler/check/calls.h"
#include "compiler/check/component_access.h"
#include "compiler/check/lambdas.h"
#include "compiler/check/names.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

void collect_in_comprehension(const Expr& expr, std::map<std::string, Location>& names) {
  // From the inside out, as a variable is bound in all that follows its source.
  std::map<std::string, Location> inner;
  collect_names(expr[0], inner);
  for (std::size_t clause = expr.names.size(); clause-- > 0;) {
    inner.erase(expr.names[clause].text);
    collect_names(expr[clause + 1], inner);
  }
  names.merge(inner);
}

void collect_in_arm(const Expr& patterns, const Expr& result, std::map<std::string, Location>& names) {
  std::map<std::string, Location> inner;
  collect_names(result, inner);
  for (const Expr& pattern : patterns.operands) {
    if (pattern.kind != Expr::Call || pattern[0].kind != Expr::Dot) {
      collect_names(pattern, names);
      continue;
    }
    for (const Expr& field : pattern.operands) {
      if (field.kind == Expr::Name) inner.erase(field.text);
    }
  }
  names.merge(inner);
}

class Capturer {
 public:
  Capturer(Context& context, Receiver receiver)
      : context_(context), scope_(*context.scope), sees_all_(receiver == Receiver::Call) {}

  void consider(const ast::Name& name) {
    if (const auto local = scope_.locals.find(name.text); local != scope_.locals.end()) {
      consider_local(name, local->second);
    } else if (scope_.structure != nullptr) {
      consider_struct_member(name);
    } else if (scope_.model != nullptr) {
      consider_model_member(name);
    }
    if (sees_all_ && scope_.structure != nullptr && !captures.self &&
        find_method(*scope_.structure, name.text) != nullptr) {
      captures.self = hold("self", own_struct(context_, name.where)).index;
    }
  }

  Captures captures;

 private:
  Node hold(const std::string& name, Node value) {
    Node field = indexed(Op::Local, value.type, value.where, captures.fields.size());
    captures.fields.emplace_back(name, value.type);
    captures.values.push_back(std::move(value));
    return field;
  }

  void capture(const ast::Name& name, Node value, bool is_const = false) {
    captures.bindings[name.text] = {
        .node = hold(name.text, std::move(value)), .capturable = true, .is_const = is_const};
  }

  void withhold(const ast::Name& name, bool is_function) {
    captures.bindings[name.text] = {.kind = Binding::Uncaptured, .is_function = is_function};
  }

  // A component is no value, so what is captured is the indices that lead to it.
  void hold_indices(const std::string& name, Node& component) {
    if (root_of(component).op == Op::Local) {
      component = hold(name, component);
      return;
    }
    for (Node& operand : component.operands) hold_indices(name, operand);
  }

  void consider_local(const ast::Name& name, const Binding& local) {
    if (local.capturable || (sees_all_ && local.kind == Binding::Value)) {
      capture(name, *find_value(context_, name), local.is_const);
    } else if (sees_all_ && local.kind != Binding::Uncaptured) {
      hold_indices(name.text, (captures.bindings[name.text] = local).node);
    } else {
      withhold(name, local.is_function);
    }
  }

  void consider_struct_member(const ast::Name& name) {
    const bool is_method = find_method(*scope_.structure, name.text) != nullptr;
    if (!is_method && !names_value(context_, name.text)) return;
    if (!sees_all_) {
      withhold(name, is_method);
    } else if (!is_method) {
      capture(name, *find_value(context_, name));
    }
  }

  // What is not captured here is read from the component itself.
  void consider_model_member(const ast::Name& name) {
    const Member* member = scope_.model->find(name.text);
    const auto is_a = [&](Member::Kind kind) { return member != nullptr && member->kind == kind; };
    const Model& model = scope_.model->ir;
    if (is_a(Member::Field) && member->index < model.first_state) {
      Node value = *find_value(context_, name);
      capture(name, std::move(value), model.fields[member->index].is_const);
    } else if (sees_all_ && is_a(Member::Input) && scope_.sees_bags()) {
      const Port& port = model.inputs[member->index];
      if (port.length_field || port.type == nullptr) return withhold(name, false);
      capture(name, *find_bag(context_, {Expr::Name, name.where, name.text}, Op::Bag));
    } else if (names_value(context_, name.text) || is_a(Member::Function)) {
      if (!sees_all_) return withhold(name, is_a(Member::Function));
      captures.sees_model = true;
    } else if (sees_all_ && member != nullptr && !scope_.module->names.contains(name.text)) {
      captures.sees_model = true;
    }
  }

  Context& context_;
  const Scope& scope_;
  bool sees_all_;
};

void read_from(Node& node, const Node& held) {
  if (node.op == Op::Local) {
    node = indexed(Op::Member, node.type, node.where, node.index, held);
    return;
  }
  for (Node& operand : node.operands) read_from(operand, held);
}

// A variable, and the fields that lead from it to a part. An index stands for all of its list or map.
using Part = std::vector<std::uint32_t>;

// Empty unless the place lies in a local.
Part local_part(const Node& place) {
  std::vector<const Node*> steps;
  const Node* at = &place;
  for (; is_path(*at); at = &(*at)[0]) steps.push_back(at);
  if (at->op != Op::Local) return {};
  Part part{at->index};
  for (auto step = steps.rbegin(); step != steps.rend() && (*step)->op == Op::Member; ++step) {
    part.push_back((*step)->index);
  }
  return part;
}

bool overlap(const Part& one, const Part& other) {
  const auto [left, right] = std::ranges::mismatch(one, other);
  return !one.empty() && !other.empty() && (left == one.end() || right == other.end());
}

class StaleCaptures {
 public:
  explicit StaleCaptures(Context& context) : context_(context), program_(context.program) {}

  void check(const Node& call) {
    const bool changes_receiver = program_.changes_place(call) && !program_[call.callee()].has(Waits);
    if (changes_receiver) check_state(call);
    for (std::size_t at = 0; at < call.operands.size(); ++at) {
      const Callable* callable = call[at].op == Op::MakeStruct ? callable_of(context_, call[at].type) : nullptr;
      if (callable == nullptr || call[at].operands.empty()) continue;
      std::vector<Part> changed;
      if (changes_receiver) changed.push_back(local_part(call[0]));
      for (std::size_t later = at + 1; later < call.operands.size(); ++later) {
        walk(call[later], [&](const Node& node) {
          if (program_.changes_place(node)) changed.push_back(local_part(node[0]));
        });
      }
      if (!changed.empty()) check_reads(program_[callable->function].body, call[at], changed);
    }
  }

 private:
  void refuse(const Node& read) {
    context_.error(read.where, Diag::StaleCapture, program_.sources->text(read.where))
        .help("copy what the function needs into a `let` before the call");
  }

  // `code` is of the lambda, whose first local is the struct that `captures` makes.
  void check_reads(const Node& code, const Node& captures, const std::vector<Part>& changed) {
    if (const Part read = local_part(code); read.size() >= 2 && read[0] == 0 && code.op == Op::Member) {
      Part outer = local_part(captures[read[1]]);
      if (!outer.empty()) outer.insert(outer.end(), read.begin() + 2, read.end());
      if (std::ranges::any_of(changed, [&](const Part& part) { return overlap(outer, part); })) return refuse(code);
      if (read.size() == depth_of(code)) return;
    }
    for (const Node& operand : code.operands) check_reads(operand, captures, changed);
  }

  static std::size_t depth_of(const Node& place) { return is_path(place) ? 1 + depth_of(place[0]) : 1; }

  // A struct's method can read state only through a lambda.
  void check_state(const Node& call) {
    const Node& root = root_of(call[0]);
    if (root.op != Op::Field) return;
    std::set<FunctionId> seen;
    for (std::vector<FunctionId> open{call.callee()}; !open.empty();) {
      const FunctionId id = open.back();
      open.pop_back();
      if (!program_[id].has(ReadsFields) || !seen.insert(id).second) continue;
      walk(program_[id].body, [&](const Node& node) {
        if (node.op == Op::Call) open.push_back(node.callee());
        if (node.op == Op::Field && node.index == root.index) refuse(node);
      });
    }
  }

  Context& context_;
  const Program& program_;
};

}  // namespace

void collect_names(const Expr& expr, std::map<std::string, Location>& names) {
  if (expr.kind == Expr::Name) names.emplace(expr.text, expr.where);
  if (expr.kind == Expr::Comprehension) return collect_in_comprehension(expr, names);
  if (expr.kind == Expr::Match) {
    collect_names(expr[0], names);
    for (std::size_t arm = 1; arm < expr.operands.size(); arm += 2) collect_in_arm(expr[arm], expr[arm + 1], names);
    return;
  }
  std::map<std::string, Location> inner;
  for (const Expr& operand : expr.operands) collect_names(operand, expr.kind == Expr::Lambda ? inner : names);
  if (expr.kind != Expr::Lambda) return;
  for (const ast::Name& parameter : expr.names) inner.erase(parameter.text);
  names.merge(inner);
}

Captures find_captures(Context& context, const Expr& lambda, Receiver receiver) {
  std::map<std::string, Location> mentioned;
  collect_names(lambda, mentioned);
  Capturer capturer(context, receiver);
  for (const auto& [name, where] : mentioned) capturer.consider({name, where});
  return std::move(capturer.captures);
}

void bind_captures(Context& context, const Captures& captures, const Node& held) {
  for (auto [name, binding] : captures.bindings) {
    read_from(binding.node, held);
    context.scope->bind(name, std::move(binding));
  }
  if (captures.self) {
    context.scope->self = indexed(Op::Member, captures.fields[*captures.self].second, held.where, *captures.self, held);
  }
}

void refuse_stale_captures(Context& context) {
  if (context.callables.empty()) return;
  StaleCaptures stale(context);
  for (const Function& function : context.program.functions) {
    walk(function.body, [&](const Node& node) {
      if (node.op == Op::Call) stale.check(node);
    });
  }
}

}  // namespace devsc::checking
