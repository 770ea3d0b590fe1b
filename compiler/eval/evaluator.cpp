// Control flow, calls and scalars. containers.cpp has lists, maps and places.
#include "compiler/eval/evaluator.h"

#include "compiler/eval/externs.h"
#include "compiler/eval/site.h"
#include "compiler/ir/symbols.h"
#include "compiler/ir/wire.h"
#include "compiler/support/limits.h"
#include "runtime/kernel/primitive_calls.h"

namespace devsc {

using devs::Fault;

namespace {

bool holds(Comparison comparison, std::partial_ordering order) {
  switch (comparison) {
    case Comparison::Equal: return std::is_eq(order);
    case Comparison::NotEqual: return std::is_neq(order);
    case Comparison::Less: return std::is_lt(order);
    case Comparison::LessOrEqual: return std::is_lteq(order);
    case Comparison::Greater: return std::is_gt(order);
    case Comparison::GreaterOrEqual: break;
  }
  return std::is_gteq(order);
}

bool may_end_early(const Node& loop) {
  bool found = false;
  walk(loop, [&](const Node& node) { found = found || node.op == Op::Break || node.op == Op::Return; });
  return found;
}

}  // namespace

// Makes a call's frame current, and restores the caller's however the call ends.
class Evaluator::Activation {
 public:
  // `call` is null unless code made the call.
  Activation(Evaluator& evaluator, InstanceId instance, std::size_t base, const Node* call, Value* receiver,
             Locals* outside)
      : evaluator_(evaluator),
        call_(call),
        caller_(std::exchange(evaluator.activation_, this)),
        base_(std::exchange(evaluator.base_, base)),
        outside_(std::exchange(evaluator.outside_, outside)),
        receiver_(std::exchange(evaluator.receiver_, receiver)),
        instance_(std::exchange(evaluator.instance_, instance)),
        depth_(evaluator.recursion_depth_),
        stack_top_(evaluator.stack_top_) {
    if (stack_top_ == nullptr) evaluator.stack_top_ = static_cast<const char*>(__builtin_frame_address(0));
  }
  Activation(const Activation&) = delete;
  Activation& operator=(const Activation&) = delete;
  ~Activation() {
    if (stack_top_ == nullptr) evaluator_.stack_.clear();
    evaluator_.activation_ = caller_;
    evaluator_.base_ = base_;
    evaluator_.outside_ = outside_;
    evaluator_.receiver_ = receiver_;
    evaluator_.instance_ = instance_;
    evaluator_.recursion_depth_ = depth_;
    evaluator_.stack_top_ = stack_top_;
  }

  Location called_from(const Node& inside) const { return call_ != nullptr ? call_->where : inside.where; }

  // As in compiled code, calls between recursive functions are passed over.
  void add_callers(std::vector<Location>& callers) const {
    const Program& program = evaluator_.program_;
    const auto recurses = [&](const Activation* each) {
      return each->call_ != nullptr && program[each->call_->callee()].recursive;
    };
    const Locals* outside = evaluator_.outside_;
    for (const Activation* each = this; each != nullptr; outside = each->outside_, each = each->caller_) {
      if (outside != nullptr) return outside->add_callers(callers);
      if (each->call_ == nullptr || !program.in_library(program[each->call_->callee()].where)) return;
      if (!recurses(each) || !recurses(each->caller_)) callers.push_back(each->call_->where);
    }
  }

 private:
  Evaluator& evaluator_;
  const Node* call_;
  const Activation* caller_;
  std::size_t base_;
  Locals* outside_;
  Value* receiver_;
  InstanceId instance_;
  std::size_t depth_;
  const char* stack_top_;
};

Evaluator::Evaluator(const Program& program, const Network& network, World& world)
    : program_(program), network_(network), world_(world) {}

Trace Evaluator::trace(Location where, InstanceId instance) const {
  Trace found{where, instance};
  if (activation_ != nullptr && program_.in_library(where)) activation_->add_callers(found.callers);
  world_.add_process(found);
  return found;
}

void Evaluator::fail(Location where, InstanceId instance, Fault fault, Word first, Word second) const {
  std::string cause;
  devs::format_fault(devs::sink_into(cause), fault, first, second, program_.decimals);
  throw ModelError(cause, trace(where, instance));
}

bool Evaluator::is_limited() const { return operations_left_ <= limits::operations; }

void Evaluator::fail_exhausted(const Node& at) {
  operations_left_ = 0;
  throw ModelError("this takes more than the 2^30 operations that are allowed while compiling",
                   trace(at.where, instance_));
}

Value Evaluator::call(const Function& function, InstanceId instance, std::span<const Value> arguments) {
  const std::size_t base = stack_.size();
  stack_.insert(stack_.end(), arguments.begin(), arguments.end());
  try {
    Value result = run(function, instance, base, function.body);
    if (stack_.size() > base) stack_.resize(base);
    return result;
  } catch (const std::bad_alloc&) {
    fail(function.where, instance, Fault::OutOfMemory);
  }
}

Evaluator::Flow Evaluator::run_piece(const Node& node, Locals& locals, InstanceId instance, Value& result) {
  const Activation activation(*this, instance, stack_.size(), nullptr, nullptr, &locals);
  try {
    if (node.type != nullptr) {
      result = evaluate(node);
      return Flow::Next;
    }
    const Flow flow = execute(node);
    if (flow == Flow::Return) result = std::exchange(result_, {});
    return flow;
  } catch (const std::bad_alloc&) {
    fail(node, Fault::OutOfMemory);
  }
}

Value& Evaluator::find_piece(const Node& place, Locals& locals, InstanceId instance) {
  const std::size_t mark = stack_.size();
  const Activation activation(*this, instance, mark, nullptr, nullptr, &locals);
  push_indices(place);
  std::size_t next_index = mark;
  Value& found = find(place, next_index);
  stack_.resize(mark);
  return found;
}

// The arguments are on the stack from `base` on, and a method's changed struct is left there.
Value Evaluator::run(const Function& function, InstanceId instance, std::size_t base, const Node& at, Value* receiver) {
  const Activation activation(*this, instance, base, &at == &function.body ? nullptr : &at, receiver, nullptr);
  recursion_depth_ += function.recursive ? 1 : 0;
  const auto stack_used = static_cast<std::size_t>(stack_top_ - static_cast<const char*>(__builtin_frame_address(0)));
  const bool stack_is_low = stack_used > limits::stack_bytes / 4 * 3 && stack_used < SIZE_MAX / 2;
  if (recursion_depth_ > devs::max_call_depth || stack_is_low) fail(function.where, instance, Fault::CallDepth);
  spend(1 + function.locals.size(), at);
  stack_.resize(base + function.locals.size());
  execute(function.body);
  return std::exchange(result_, {});
}

Value Evaluator::invoke(const Node& node) {
  const Function& function = program_.functions[node.index];
  const std::size_t mark = stack_.size();
  const bool in_place = function.has(WritesSelf);
  if (in_place) push_indices(node[0]);
  const std::size_t base = stack_.size();
  for (const Node& argument : node.operands) {
    Value value = in_place && &argument == &node[0] ? Value() : evaluate(argument);
    stack_.push_back(std::move(value));
  }
  const auto target = [&]() -> Value& {
    std::size_t next_index = mark;
    return find(node[0], next_index);
  };
  // A lambda may read the state in which the struct lies, so then it stays there. Otherwise it moves into the call and
  // back, since it may lie on the stack, which grows.
  const Node* root = in_place && function.has(ReadsFields) ? &root_of(node[0]) : nullptr;
  const bool stays =
      root != nullptr && (root->op == Op::Field || outside_ != nullptr || (root->index == 0 && receiver_ != nullptr));
  if (in_place && !stays) stack_[base] = std::move(target());
  Value result = run(function, instance_, base, node, stays ? &target() : nullptr);
  if (in_place && !stays) target() = std::move(stack_[base]);
  stack_.resize(mark);
  return result;
}

Value Evaluator::invoke_c(const Node& node) {
  const Extern& function = program_.externs[node.index];
  if (function.address == nullptr) {
    world_.put_off_c(activation_->called_from(node));
    throw NotYetKnown();
  }
  const Operands operands = evaluate_operands(node);
  if (symbols_ != nullptr) symbols_->at = &node;
  return call_c(function, {operands.data(), operands.size()});
}

Value Evaluator::apply(const Node& node, const Word* operands) {
  Site at{*this, node};
  switch (node.primitive()) {
#define DEVSC_APPLY(name, function, spelling, signature, source, domain)                     \
  case Primitive::name: {                                                                    \
    const Word word = devs::primitive::apply(devs::primitive::function<Site>, at, operands); \
    return (signature)[0] == 'r' ? Value::of_real(std::bit_cast<double>(word))               \
                                 : Value::of_int(static_cast<Int>(word));                    \
  }
    DEVS_PRIMITIVES(DEVSC_APPLY)  // NOLINT(bugprone-branch-clone): some rows share a function
#undef DEVSC_APPLY
  }
  return {};
}

Value Evaluator::apply(const Node& node, std::span<const Value> operands) {
  if (symbols_ != nullptr) {
    if (std::optional<Value> result = symbols_->evaluate(node, operands)) return std::move(*result);
  }
  Word words[3] = {};
  std::ranges::transform(operands, words, &Value::as_word);
  return apply(node, words);
}

Value Evaluator::read_time(const Node& node) {
  if (symbols_ != nullptr) {
    if (std::optional<Value> time = symbols_->evaluate(node, {})) return std::move(*time);
  }
  return Value::of_int(node.op == Op::Now       ? world_.now(node)
                       : node.op == Op::Elapsed ? world_.elapsed(instance_, node)
                                                : world_.remaining(instance_, node));
}

const Value& Evaluator::field(InstanceId instance, std::uint32_t index) {
  const Model& model = network_.model_of(instance);
  if (index >= model.first_state) return world_.state(instance)[index - model.first_state];
  if (model.fields[index].left_to_run) throw NotYetKnown();
  return network_.field(instance, index);
}

Endpoint Evaluator::port_of(const Node& node, bool output, Int index) {
  const Endpoint endpoint{instance_, output, node.index, static_cast<std::uint32_t>(index)};
  const std::uint32_t length = network_.port_length(instance_, network_.port(endpoint));
  if (index < 0 || index >= length) fail(node, Fault::PortIndex, index, length);
  return endpoint;
}

// For a scalar or a component. The commonest operands go round evaluate(), whose frame is costly.
Word Evaluator::evaluate_word(const Node& node) {
  const Op op = node.op;
  if (op != Op::Literal && op != Op::Local && op != Op::Self && op != Op::Primitive && op != Op::Child)
    return evaluate(node).as_word();
  spend(1, node);
  if (op == Op::Literal) return node.value.as_word();
  if (op == Op::Local) return local(node.index).as_word();
  if (op == Op::Primitive) return evaluate_primitive(node).as_word();
  return op == Op::Self ? instance_.index() : child(node);
}

Evaluator::Operands Evaluator::evaluate_operands(const Node& node) {
  Operands operands;
  for (const Node& operand : node.operands) operands.push_back(evaluate(operand));
  return operands;
}

Value Evaluator::evaluate_primitive(const Node& node) {
  if (symbols_ != nullptr) {
    const Operands given = evaluate_operands(node);
    return apply(node, std::span(given.data(), given.size()));
  }
  Word operands[3] = {};
  Word* next = operands;
  for (const Node& operand : node.operands) *next++ = evaluate_word(operand);
  return apply(node, operands);
}

// Its frame is on the stack for each level of nesting, so whatever needs room has a function of its own.
Value Evaluator::evaluate(const Node& node) {
  spend(1, node);
  switch (node.op) {
    case Op::Literal: return node.value;
    case Op::Zero:
      return is(node.type, Kind::Struct) ? world_.struct_zero(program_, node.type, node) : blank(node.type);
    case Op::Constant: return world_.constant(program_, node.index, node);
    case Op::Load: return world_.load(node);
    case Op::Local: return local(node.index);
    case Op::Field: return field(instance_, node.index);
    case Op::RootArgument: return evaluate_root_argument(node);
    case Op::Member: return evaluate(node[0]).items()[node.index];
    case Op::MakeStruct:
    case Op::MakeList:
    case Op::MakeMap:
    case Op::Fill: return make_container(node);
    case Op::Primitive: return evaluate_primitive(node);
    case Op::Compare: return evaluate_comparison(node);
    case Op::Join: return evaluate_join(node);
    case Op::Str: return evaluate_str(node);
    case Op::Text: return evaluate_text(node);
    case Op::Element:
    case Op::Lookup:
    case Op::Length:
    case Op::Contains:
    case Op::Get:
    case Op::EndKey:
    case Op::Keys:
    case Op::Values: return read_container(node);
    case Op::Sum:
    case Op::Extreme:
    case Op::Discrete:
    case Op::ChooseFrom: return reduce(node);
    case Op::Between: return evaluate_between(node);
    case Op::Now:
    case Op::Elapsed:
    case Op::Remaining: return read_time(node);
    case Op::Bag:
    case Op::BagLength: return evaluate_bag(node);
    case Op::Coupled: return Value::of_bool(network_.is_coupled(instance_, node.index));
    case Op::Call: return invoke(node);
    case Op::Extern: return invoke_c(node);
    case Op::Self: return Value::of_int(instance_.index());
    case Op::Child:
    case Op::ChildAt:
    case Op::ChildCount: return Value::of_int(static_cast<Int>(child(node)));
    case Op::HasChild:
    case Op::MadeAs:
    case Op::LoopIndex:
    case Op::SenderIndex: return ask_about_component(node);
    case Op::FieldOf: return field(InstanceId(evaluate_word(node[0])), node.index);
    case Op::ReportOf: return world_.report(InstanceId(evaluate_word(node[0])), node.index);
    case Op::Selected: return selected(node);
    case Op::Block: return evaluate_block(node);
    case Op::If:
    case Op::Match: return evaluate(taken_branch(node));
    case Op::Service:
    case Op::Start:
    case Op::ThisTask:
    case Op::Done: return ask_world(node);
    case Op::Assign:
    case Op::Update:
    case Op::Push:
    case Op::Pop:
    case Op::Insert:
    case Op::Remove:
    case Op::Clear:
    case Op::Sort: return change(node); DEVSC_CASES(DEVSC_STATEMENT_OPS)
    case Op::Shape:
    case Op::Make:
    case Op::Couple:
    case Op::Refuse:
    case Op::Select:
    case Op::Wait:
    case Op::WaitUntil:
    case Op::Sleep:
    case Op::Try:
    case Op::After:
    case Op::When:
    case Op::Defer:
    case Op::Wake:
    case Op::Cancel:
    case Op::Hold: break;
  }
  unexpected(node);
}

Value Evaluator::evaluate_comparison(const Node& node) {
  const Value left = evaluate(node[0]);
  const Value right = evaluate(node[1]);
  if (!is_scalar(node[0].type)) spend_on(left, node);
  if (symbols_ != nullptr) {
    symbols_->at = &node;
    if (left.is_symbol() || right.is_symbol()) return Value::of_bool(symbols_->compare(node.comparison(), left, right));
  }
  return Value::of_bool(holds(node.comparison(), Value::compare(left, right)));
}

Value Evaluator::evaluate_root_argument(const Node& node) {
  const Value* given = world_.root_argument(node.index);
  return given != nullptr ? *given : evaluate(node[0]);
}

Value Evaluator::evaluate_between(const Node& node) {
  const Value bounds[] = {evaluate(node[0]), evaluate(node[1])};
  if (symbols_ != nullptr) {
    if (std::optional<Value> time = symbols_->evaluate(node, bounds)) return std::move(*time);
  }
  const Time lo = bounds[0].as_int();
  const Time hi = bounds[1].as_int();
  if (lo < 0 || lo > hi) fail(node, Fault::BadWindow, lo, hi);
  return Value::of_int(lo == hi ? lo : world_.between(instance_, lo, hi, node));
}

Value Evaluator::evaluate_bag(const Node& node) {
  const Value bag = world_.bag(port_of(node, false, node.operands.empty() ? 0 : evaluate_int(node[0])));
  return node.op == Op::Bag ? bag : Value::of_int(static_cast<Int>(bag.items().size()));
}

Value Evaluator::evaluate_block(const Node& node) {
  for (std::size_t index = 0; index + 1 < node.operands.size(); ++index) execute(node[index]);
  Value value = evaluate(node.operands.back());
  end_scope(node, node.operands.size());
  return value;
}

Value Evaluator::ask_world(const Node& node) {
  Operands operands = evaluate_operands(node);
  const std::span<Value> given(operands.data(), operands.size());
  return node.op == Op::Service ? world_.serve(instance_, node, given) : world_.act_on_tasks(instance_, node, given);
}

const Node& Evaluator::taken_branch(const Node& node) {
  std::size_t arm = 0;
  for (; arm + 1 < node.operands.size(); arm += 2) {
    if (evaluate(node[arm]).as_bool()) return node[arm + 1];
  }
  return node[arm];
}

// Runs the `defer`s that were reached. A dead local must not keep a list shared: the next write to it would copy it.
void Evaluator::end_scope(const Node& block, std::size_t statements_run) {
  for (std::size_t index = statements_run; index-- > 0;) {
    const Node& statement = block[index];
    if (statement.op == Op::Declare) local(statement.index) = {};
    if (statement.op != Op::Defer) continue;
    Value returned = std::move(result_);
    execute(statement[0]);
    result_ = std::move(returned);
  }
}

Evaluator::Flow Evaluator::execute_block(const Node& node) {
  Flow flow = Flow::Next;
  std::size_t count = 0;
  while (flow == Flow::Next && count < node.operands.size()) flow = execute(node[count++]);
  end_scope(node, count);
  return flow;
}

Evaluator::Flow Evaluator::execute(const Node& node) {
  switch (node.op) {
    case Op::Block: return execute_block(node);
    case Op::Declare: {
      Value value = evaluate(node[0]);
      local(node.index) = std::move(value);
      break;
    }
    case Op::If:
    case Op::Match: return execute(taken_branch(node));
    case Op::While:
    case Op::ForRange:
    case Op::ForEach: return execute_loop(node);
    case Op::Break: return Flow::Break;
    case Op::Continue: return Flow::Continue;
    case Op::Return: result_ = node.operands.empty() ? Value() : evaluate(node[0]); return Flow::Return;
    case Op::Assert: assertion(node); break;
    case Op::Fail: execute_fail(node);
    case Op::Print: print(node); break;
    case Op::Warn: warn(node); break;
    case Op::Emit: emit(node); break;
    case Op::Keep: world_.keep(); break;
    case Op::Stop: world_.stop(); break;
    case Op::Restart:
    case Op::Defer: break;
    case Op::Shape:
    case Op::Make:
    case Op::Couple:
    case Op::Refuse:
    case Op::Select: build(node); break;
    case Op::Start:
    case Op::ThisTask:
    case Op::Done:
    case Op::Wake:
    case Op::Cancel:
    case Op::Hold: ask_world(node); break;
    DEVSC_CASES(DEVSC_VALUE_OPS)
    DEVSC_CASES(DEVSC_CHANGE_OPS) evaluate(node); break;
    case Op::Selected:
    case Op::Wait:
    case Op::WaitUntil:
    case Op::Sleep:
    case Op::Try:
    case Op::After:
    case Op::When: unexpected(node);
  }
  return Flow::Next;
}

Evaluator::Flow Evaluator::execute_loop(const Node& node) {
  Flow flow = Flow::Next;
  const auto goes_on = [&] {
    spend(1, node);
    flow = execute(node.operands.back());
    return flow == Flow::Next || flow == Flow::Continue;
  };
  if (node.op == Op::While) {
    while (evaluate(node[0]).as_bool() && goes_on()) {
    }
  } else if (node.op == Op::ForRange) {
    Int counter = evaluate_int(node[0]);
    const Int end = evaluate_int(node[1]);
    const Word turns = counter < end ? static_cast<Word>(end) - static_cast<Word>(counter) : 0;
    if (turns > operations_left_ && is_limited() && !may_end_early(node)) fail_exhausted(node);
    for (; counter < end; ++counter) {
      local(node.index) = Value::of_int(counter);
      if (!goes_on()) break;
    }
  } else {
    const Value list = evaluate(node[0]);
    for (const Value& element : list.items()) {
      local(node.index) = element;
      if (!goes_on()) break;
    }
    local(node.index) = {};
  }
  return flow == Flow::Return ? flow : Flow::Next;
}

void Evaluator::emit(const Node& node) {
  const Port& port = network_.model_of(instance_).outputs[node.index];
  const Int index = port.length_field ? evaluate_int(node[0]) : 0;
  Value value = port.type != nullptr ? evaluate(node.operands.back()) : Value();
  world_.emit(port_of(node, true, index), std::move(value));
}

}  // namespace devsc
