// Functions, statements and control flow.
#include <algorithm>

#include "compiler/codegen/emit/code_emitter.h"
#include "compiler/ir/primitive.h"

namespace devsc {

using V = Emitter::V;

namespace {

constexpr unsigned hidden_parameters = 4;

// Whether it is so cheap, and so sure not to fail, that evaluating it in vain beats a branch that may be mispredicted.
bool is_trivial(const Node& node, int& budget) {
  const bool harmless = node.op == Op::Literal || node.op == Op::Constant || node.op == Op::Local ||
                        node.op == Op::Field || node.op == Op::Member || node.op == Op::Length ||
                        (node.op == Op::If && is_scalar(node.type)) ||
                        (node.op == Op::Compare && is_scalar(node[0].type)) ||
                        (node.op == Op::Primitive && node.primitive() == Primitive::Not);
  if (!harmless) return false;
  --budget;
  return budget >= 0 &&
         std::ranges::all_of(node.operands, [&](const Node& operand) { return is_trivial(operand, budget); });
}

bool leaves_loop(const Node& block) {
  if (block.operands.empty() || (block.operands.back().op != Op::Break && block.operands.back().op != Op::Return))
    return false;
  bool may_go_round = false;
  walk(block, [&](const Node& node) { may_go_round = may_go_round || node.op == Op::Continue; });
  return !may_go_round;
}

bool is_short(const Node& body) {
  constexpr std::size_t most_nodes = 110;
  std::size_t nodes = 0;
  walk(body, [&](const Node&) { ++nodes; });
  return nodes <= most_nodes;
}

}  // namespace

llvm::Function* compiled(Unit& unit, FunctionId id, bool process_form) {
  const Function& code = unit.program[id];
  process_form = process_form && code.has(Draws);
  std::vector<llvm::Type*> parameters(hidden_parameters, unit.pointer);
  for (std::uint32_t at = 0; at < code.parameter_count; ++at) {
    parameters.push_back(at == 0 && code.has(WritesSelf) ? unit.pointer : unit.type_of(code.locals[at].type));
  }
  return unit.function(code.name + "." + std::to_string(id.index()) + (process_form ? ".process" : ""),
                       unit.type_of(code.result), parameters, [&unit, id, process_form](llvm::Function* function) {
                         CodeEmitter(unit, function, id, process_form).emit_body();
                       });
}

llvm::Function* compiled_part(Unit& unit, FunctionId id, const Node& part) {
  std::vector<llvm::Type*> parameters(hidden_parameters, unit.pointer);
  parameters.push_back(unit.type_of(unit.program[id].locals[0].type));
  return unit.function(
      unit.program[id].name + "." + std::to_string(id.index()) + ".part", unit.type_of(part.type), parameters,
      [&unit, &part, id](llvm::Function* function) { CodeEmitter(unit, function, id, false).emit_part(part); });
}

CodeEmitter::CodeEmitter(Unit& target, llvm::Function* function, FunctionId code, bool process_form)
    : RecordEmitter(target, function, target.program[code].owner),
      code_id_(code),
      code_(program[code]),
      last_uses_(find_last_uses(program, code, unit.consumption)),
      process_form_(process_form),
      in_scheduler_(unit.scheduler.has(code)),
      streams_(argument(2)),
      scratch_(argument(3)) {
  caller = unit.noted_caller(code);
  // Their arguments are mostly constants, and an event passes through many of them.
  if (in_scheduler_ && is_short(code_.body)) function->addFnAttr(llvm::Attribute::AlwaysInline);
  if (!program.scheduler.empty() && program.in_library(code_.where)) function->addFnAttr(llvm::Attribute::InlineHint);
}

void CodeEmitter::make_locals(std::uint32_t parameters) {
  for (const Local& local : code_.locals) {
    const std::size_t index = locals_.size();
    V given = index < parameters ? argument(hidden_parameters + index) : nullptr;
    locals_.push_back(given == nullptr                      ? stack_space(local.type->size)
                      : index == 0 && code_.has(WritesSelf) ? given
                                                            : spill(local.type, given));
    if (given != nullptr && unit.consumption.consumes(code_id_, index))
      cleanups_.push_back({local.type, locals_.back()});
  }
}

void CodeEmitter::emit_part(const Node& part) {
  make_locals(1);
  CreateRet(plain(part));
}

void CodeEmitter::emit_body() {
  make_locals(code_.parameter_count);
  if (code_.recursive) kernel_at("enter", code_.where, {});
  execute(code_.body);
  if (code_.result == nullptr) return_from(nullptr);
  CreateUnreachable();
}

void CodeEmitter::leave(std::size_t cleanups_kept) {
  for (std::size_t at = cleanups_.size(); at > cleanups_kept; --at) {
    release(cleanups_[at - 1].type, load(cleanups_[at - 1].type, cleanups_[at - 1].address));
  }
}

void CodeEmitter::return_from(V result) {
  leave(0);
  if (code_.recursive) kernel("leave", {run});
  result == nullptr ? CreateRetVoid() : CreateRet(result);
  SetInsertPoint(block());
}

void CodeEmitter::execute(const Node& node) {
  switch (node.op) {
    case Op::Declare:
      store(node[0].type, locals_[node.index], owned(node[0]));
      let_go(last_uses_.after_operands, node);
      if (is_managed(node[0].type)) cleanups_.push_back({node[0].type, locals_[node.index]});
      break;
    case Op::While:
    case Op::ForRange:
    case Op::ForEach: loop(node); break;
    case Op::Break:
    case Op::Continue:
      leave(loops_.back().cleanups);
      CreateBr(node.op == Op::Break ? loops_.back().after : loops_.back().next);
      SetInsertPoint(block());
      break;
    case Op::Return: return_from(node.operands.empty() ? nullptr : owned(node[0])); break;
    case Op::Assert: assertion(node); break;
    case Op::Fail: fail_as_stated(node); break;
    case Op::Warn: warn(node); break;
    case Op::Print: print(node); break;
    case Op::Emit: emit(node); break;
    case Op::Keep: store(bool_type, scratch_, getTrue()); break;
    case Op::Stop: kernel("stop", {run}); break;
    case Op::Restart: break;
    case Op::Shape: shape(node); break;
    case Op::Make: make(node); break;
    DEVSC_CASES(DEVSC_VALUE_OPS)
    DEVSC_CASES(DEVSC_CHANGE_OPS)
    DEVSC_CASES(DEVSC_COMPOUND_OPS) drop(evaluate(node)); break;
    DEVSC_CASES(DEVSC_PROCESS_OPS)
    case Op::Couple:
    case Op::Refuse:
    case Op::Select:
    case Op::Selected: unexpected(node);
  }
}

V CodeEmitter::scope(const Node& node) {
  const std::size_t outer = cleanups_.size();
  const Unit::Caller outer_caller = caller;
  if (node.index != 0) caller = unit.caller_of_inlined(node.index);
  if (!loops_.empty() && loops_.back().snapshot.type != nullptr && node.writes && leaves_loop(node)) {
    const Cleanup map = loops_.back().snapshot;
    replace(map.type, map.address, llvm::Constant::getNullValue(unit.type_of(map.type)));
  }
  V result = nullptr;
  for (const Node& statement : node.operands) {
    let_go(last_uses_.before, statement);
    if (node.type != nullptr && &statement == &node.operands.back()) {
      result = owned(statement);
    } else {
      execute(statement);
    }
  }
  leave(outer);
  cleanups_.resize(outer);
  caller = outer_caller;
  return result;
}

V CodeEmitter::branch(const Node& node) {
  if (int budget = 16;
      node.op == Op::If && is_scalar(node.type) && is_trivial(node[1], budget) && is_trivial(node[2], budget)) {
    V condition = plain(node[0]);
    V then = plain(node[1]);
    return CreateSelect(condition, then, plain(node[2]));
  }
  llvm::BasicBlock* after = block();
  std::vector<std::pair<V, llvm::BasicBlock*>> results;
  const auto arm = [&](const Node& body) {
    let_go(last_uses_.before, body);
    if (node.type == nullptr) {
      execute(body);
    } else {
      V result = owned(body);
      results.emplace_back(result, GetInsertBlock());
    }
    CreateBr(after);
  };
  for (std::size_t at = 0; at + 1 < node.operands.size(); at += 2) {
    V condition = plain(node[at]);
    llvm::BasicBlock* taken = block();
    llvm::BasicBlock* next = block();
    CreateCondBr(condition, taken, next);
    SetInsertPoint(taken);
    arm(node[at + 1]);
    SetInsertPoint(next);
  }
  arm(node.operands.back());
  SetInsertPoint(after);
  if (node.type == nullptr) return nullptr;
  llvm::PHINode* result = CreatePHI(unit.type_of(node.type), results.size());
  for (const auto& [value, from] : results) result->addIncoming(value, from);
  return result;
}

void CodeEmitter::loop_body(const Node& node, const Loop& targets, V counter) {
  loops_.push_back(targets);
  counters_.push_back(counter);
  execute(node.operands.back());
  counters_.pop_back();
  loops_.pop_back();
  CreateBr(targets.next);
  SetInsertPoint(targets.next);
}

void CodeEmitter::loop(const Node& node) {
  if (node.op == Op::ForEach && (node[0].op == Op::Keys || node[0].op == Op::Values)) return loop_over_map(node);
  if (running_sum(node)) return;
  const std::size_t outer = cleanups_.size();
  V list = nullptr;
  V counter = nullptr;
  V end = nullptr;
  if (node.op == Op::ForRange) {
    counter = spill(int_type, plain(node[0]));
    end = plain(node[1]);
  } else if (node.op == Op::ForEach) {
    const Operand source = node[1].writes ? own(evaluate(node[0])) : evaluate(node[0]);
    if (source.owned) cleanups_.push_back({source.type, spill(source.type, source.value)});
    list = source.value;
    counter = spill(int_type, word(0));
    end = length(list);
  }
  llvm::BasicBlock* head = block();
  llvm::BasicBlock* body = block();
  const Loop targets{block(), block(), cleanups_.size()};
  CreateBr(head);
  SetInsertPoint(head);
  V index = counter == nullptr ? nullptr : load(int_type, counter);
  CreateCondBr(counter == nullptr ? plain(node[0]) : CreateICmpSLT(index, end), body, targets.after);

  SetInsertPoint(body);
  if (counter != nullptr) {
    const Type type = code_.locals[node.index].type;
    store(type, locals_[node.index], list == nullptr ? index : load(type, slot(node[0].type, list, index)));
  }
  loop_body(node, targets, index);
  if (counter != nullptr) store(int_type, counter, CreateNSWAdd(index, word(1)));
  CreateBr(head);

  SetInsertPoint(targets.after);
  leave(outer);
  cleanups_.resize(outer);
}

void CodeEmitter::assertion(const Node& node) {
  rarely(CreateNot(plain(node[0])), [&] {
    if (node.operands.size() == 1) return fail(node.where, devs::Fault::Assertion);
    fail_with_text(node, devs::Fault::AssertionBecause, node[1]);
  });
}

void CodeEmitter::fail_with_text(const Node& node, devs::Fault fault, const Node& text) {
  if (text.op == Op::Literal) return fail(node.where, fault, unit.text(text.value.text()));
  V buffer = CreateExtractValue(plain(text), 0);
  fail(node.where, fault, CreateSelect(CreateIsNull(buffer), unit.text(""), offset(buffer, sizeof(devs::Buffer))));
}

void CodeEmitter::fail_as_stated(const Node& node) {
  if (node.index == 0) return fail_with_text(node, devs::Fault::Stated, node[0]);
  std::vector<Operand> operands = evaluate_operands(node);
  operands.resize(2);
  fail(node.where, static_cast<devs::Fault>(node.index), operands[0].value, operands[1].value);
}

void CodeEmitter::warn(const Node& node) {
  const Operand text = evaluate(node[0]);
  kernel_at("warn", node.where, {spill(string_type, text.value)});
  drop(text);
}

void CodeEmitter::print(const Node& node) {
  V line = spill(string_type, constant(string_type, Value::of_string("")));
  for (const Node& operand : node.operands) {
    const Operand text = evaluate(operand);
    for (V piece : {constant(string_type, Value::of_string(" ")), text.value}) append(line, piece, node.where);
    drop(text);
  }
  kernel_at("print", node.where, {line});
  release(string_type, load(string_type, line));
}

void CodeEmitter::emit(const Node& node) {
  const Port& port = model().outputs[node.index];
  const std::vector<Operand> operands = evaluate_operands(node);
  std::vector<V> arguments{run, self, port.length_field ? checked_lane(node, port, operands[0].value) : word(0)};
  if (port.type != nullptr) arguments.push_back(operands.back().value);
  V depth = unit.emits_in_recursion ? kernel("swap_call_depth", {run, word(0)}) : nullptr;
  CreateCall(sender(unit, id, true, node.index), arguments);
  if (depth != nullptr) kernel("swap_call_depth", {run, depth});
  drop(operands);
}

}  // namespace devsc
