#include "compiler/ir/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace devsc {
namespace {

class Verifier {
 public:
  Verifier(const Program& program, const Function& function, Stage stage)
      : program_(program), function_(function), stage_(stage), alive_(function.locals.size()) {
    std::fill_n(alive_.begin(), function.parameter_count, true);
  }

  void visit(const Node& node) {
    const OpInfo& row = info(node.op);
    const std::size_t count = node.operands.size();
    require(count >= row.least_operands && (row.most_operands == any_count || count <= row.most_operands), node,
            "has the wrong number of operands");
    require(node.index < index_limit(node), node, "has an index that is out of range");
    require(stage_ == Stage::Checked || !has_trait(node.op, trait::Lowered), node, "is left after lowering");
    require(node.type == nullptr || !has_trait(node.op, trait::Statement), node, "is a statement with a type");
    require(node.op != Op::Local || alive_[node.index], node, "reads a local that is not declared");
    require(!in_expression_ || node.op != Op::Return, node, "leaves an expression");
    require(in_loop_ || (node.op != Op::Break && node.op != Op::Continue), node, "stands in no loop");
    check_types(node);
    visit_operands(node);
  }

 private:
  void require(bool holds, const Node& node, const char* fault) const {
    if (holds) return;
    throw std::logic_error(fmt::format("in the code of `{}`, {} at {} {}", function_.name, info(node.op).name,
                                       node.where.file ? program_.sources->position(node.where) : "no place", fault));
  }

  void visit_operands(const Node& node) {
    const bool was_in_loop = in_loop_;
    const bool was_in_expression = in_expression_;
    for (const Node& operand : node.operands) {
      const bool is_body = has_trait(node.op, trait::Loop) && &operand == &node.operands.back();
      const bool closed = operand.type != nullptr || node.op == Op::Defer;
      in_loop_ = is_body || (was_in_loop && !closed);
      in_expression_ = was_in_expression || closed;
      if (is_body && node.op != Op::While) alive_[node.index] = true;
      require(operand.op != Op::Defer || node.op == Op::Block, operand, "stands in no Block");
      visit(operand);
    }
    in_loop_ = was_in_loop;
    in_expression_ = was_in_expression;
    if (info(node.op).index == IndexMeaning::Local && node.op != Op::Local) alive_[node.index] = node.op == Op::Declare;
    for (const Node& operand : node.operands) {
      if (operand.op == Op::Declare) alive_[operand.index] = false;
    }
  }

  std::size_t index_limit(const Node& node) const {
    static const Model no_model;
    const Model& owner = function_.owner ? program_[function_.owner] : no_model;
    const Model& named = node.model ? program_[node.model] : no_model;
    switch (info(node.op).index) {
      case IndexMeaning::None: return 1;
      case IndexMeaning::End:
      case IndexMeaning::Flag: return 2;
      case IndexMeaning::Constant: return program_.constants.size();
      case IndexMeaning::Local: return function_.locals.size();
      case IndexMeaning::Field: return owner.fields.size();
      case IndexMeaning::FieldOf: return named.fields.size();
      case IndexMeaning::ReportOf: return named.reports.size();
      case IndexMeaning::ChildOf: return named.components.size();
      case IndexMeaning::Declaration: return owner.components.size();
      case IndexMeaning::Coupling: return owner.couplings.size();
      case IndexMeaning::Refusal: return program_.refusals.size();
      case IndexMeaning::RootParameter: return program_[program_.root].parameter_count;
      case IndexMeaning::Member: return is(node[0].type, Kind::Struct) ? node[0].type->fields.size : 0;
      case IndexMeaning::Input: return owner.inputs.size();
      case IndexMeaning::Output: return owner.outputs.size();
      case IndexMeaning::Function: return program_.functions.size();
      case IndexMeaning::Extern: return program_.externs.size();
      case IndexMeaning::Primitive: return std::size(primitives);
      case IndexMeaning::InlinedCall: return program_.inlined_calls.size() + 1;
      case IndexMeaning::Comparison:
      case IndexMeaning::SelectKind:
      case IndexMeaning::TextOperation:
      case IndexMeaning::Service:
      case IndexMeaning::Fault: break;
    }
    return SIZE_MAX;
  }

  void check_types(const Node& node) const {
    const auto agree = [&](Type found, Type wanted) { require(found == wanted, node, "has types that disagree"); };
    if (node.op == Op::Local) agree(node.type, function_.locals[node.index].type);
    if (node.op == Op::Declare) agree(node[0].type, function_.locals[node.index].type);
    if (node.op == Op::Field) agree(node.type, program_[function_.owner].fields[node.index].type);
    if (node.op == Op::Member) agree(node.type, node[0].type->fields[node.index].type);
    if (node.op == Op::Element || node.op == Op::Lookup) agree(node.type, node[0].type->element);
    if (node.op == Op::Assign || node.op == Op::Compare) agree(node[0].type, node[1].type);
    if (node.op == Op::Push) agree(node[1].type, node[0].type->element);
    if (node.op == Op::If || node.op == Op::While || node.op == Op::Assert) agree(node[0].type, bool_type);
    if (node.op == Op::Return) agree(node.operands.empty() ? nullptr : node[0].type, function_.result);
    if (node.op == Op::Primitive)
      require(node.operands.size() == info(node.primitive()).arity(), node, "has the wrong number of operands");
    if (node.op == Op::MakeStruct) {
      require(node.operands.size() == node.type->fields.size, node, "has the wrong number of fields");
      for (std::size_t at = 0; at < node.operands.size(); ++at) agree(node[at].type, node.type->fields[at].type);
    }
    if (info(node.op).index == IndexMeaning::Function) {
      const Function& callee = program_[node.callee()];
      require(node.operands.size() == callee.parameter_count, node, "has the wrong number of arguments");
      for (std::size_t at = 0; at < node.operands.size(); ++at) agree(node[at].type, callee.locals[at].type);
      if (node.op == Op::Call) agree(node.type, callee.result);
    }
    if (program_.changes_place(node))
      require(program_.is_variable(function_.owner, root_of(node[0])), node, "changes what is no place");
  }

  const Program& program_;
  const Function& function_;
  Stage stage_;
  std::vector<bool> alive_;
  bool in_loop_ = false;
  bool in_expression_ = false;
};

std::set<ModelId> models_in_use(const Program& program) {
  std::set<ModelId> found;
  for (std::vector<ModelId> open{program.root}; !open.empty();) {
    const ModelId id = open.back();
    open.pop_back();
    if (!id || !found.insert(id).second) continue;
    for (const Component& component : program[id].components)
      open.insert(open.end(), component.models.begin(), component.models.end());
  }
  return found;
}

}  // namespace

void verify_ir(const Program& program, Stage stage) {
  std::vector<FunctionId> open{program.root_arguments};
  const auto add = [&](const std::vector<FunctionId>& more) { open.insert(open.end(), more.begin(), more.end()); };
  for (const Constant& constant : program.constants) open.push_back(constant.initialiser);
  for (const StructDefaults& defaults : program.structs) add(defaults.fields);
  for (const ModelId id : models_in_use(program)) {
    add(program[id].making_functions());
    add(program[id].running_functions());
  }
  for (std::set<FunctionId> seen; !open.empty();) {
    const FunctionId id = open.back();
    open.pop_back();
    if (!id || !seen.insert(id).second) continue;
    Verifier(program, program[id], stage).visit(program[id].body);
    walk(program[id].body, [&](const Node& node) {
      if (info(node.op).index == IndexMeaning::Function) open.push_back(node.callee());
    });
  }
}

}  // namespace devsc
