// Control flow, calls and scalars. containers.cpp has lists, maps and places.
#include "compiler/eval/evaluator.h"

#include "compiler/eval/site.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/wire.h"
#include "compiler/support/limits.h"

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
    default: return std::is_gteq(order);
  }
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
  Activation(Evaluator& evaluator, InstanceId instance, std::size_t base, bool recursive)
      : evaluator_(evaluator),
        base_(std::exchange(evaluator.base_, base)),
        instance_(std::exchange(evaluator.instance_, instance)),
        depth_(std::exchange(evaluator.recursion_depth_, evaluator.recursion_depth_ + (recursive ? 1 : 0))),
        stack_top_(evaluator.stack_top_) {
    if (stack_top_ == nullptr) evaluator.stack_top_ = static_cast<const char*>(__builtin_frame_address(0));
  }
  Activation(const Activation&) = delete;
  Activation& operator=(const Activation&) = delete;
  ~Activation() {
    if (stack_top_ == nullptr) evaluator_.stack_.clear();
    evaluator_.base_ = base_;
    evaluator_.instance_ = instance_;
    evaluator_.recursion_depth_ = depth_;
    evaluator_.stack_top_ = stack_top_;
  }

 private:
  Evaluator& evaluator_;
  std::size_t base_;
  InstanceId instance_;
  std::size_t depth_;
  const char* stack_top_;
};

Evaluator::Evaluator(const Program& program, const Network& network, World& world)
    : program_(program), network_(network), world_(world) {}

void Evaluator::fail(Location where, InstanceId instance, Fault fault, Word first, Word second) const {
  std::string cause;
  devs::format_fault(devs::sink_into(cause), fault, first, second, program_.decimals);
  throw ModelError(cause, where, instance);
}

bool Evaluator::is_limited() const { return operations_left_ <= limits::operations; }

void Evaluator::fail_exhausted(const Node& at) {
  operations_left_ = 0;
  throw ModelError("this does not end within the limit of 2^30 operations", at.where, instance_);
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

bool Evaluator::carry(const Link& link, Value& value) {
  const InstanceId owner = network_.owner(link);
  const Coupling& coupling = program_[network_[owner].model].couplings[link.coupling];
  if (!coupling.computes()) return true;
  std::vector<Value> arguments;
  if (coupling.carried != nullptr) arguments.push_back(value);
  if (coupling.captures != nullptr) {
    const Value::Items& captures = network_.captures[link.captures].items();
    arguments.insert(arguments.end(), captures.begin(), captures.end());
  }
  if (coupling.filter && !call(coupling.filter, owner, arguments).as_bool()) return false;
  if (coupling.translation) value = call(coupling.translation, owner, arguments);
  return true;
}

// The arguments are on the stack from `base` on, and a method's changed struct is left there.
Value Evaluator::run(const Function& function, InstanceId instance, std::size_t base, const Node& at) {
  const Activation activation(*this, instance, base, function.recursive);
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
  // The struct moves into the call and back, so that its lists are not shared meanwhile. A method sees nothing else.
  const auto target = [&]() -> Value& {
    std::size_t next_index = mark;
    return find(node[0], next_index);
  };
  if (in_place) stack_[base] = std::move(target());
  Value result = run(function, instance_, base, node);
  if (in_place) target() = std::move(stack_[base]);
  stack_.resize(mark);
  return result;
}

Value Evaluator::apply(const Node& node, const Word* operands) {
  Site at{*this, node};
  switch (static_cast<Primitive>(node.index)) {
#define DEVSC_APPLY(name, function, spelling, signature, source)                             \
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

const Value& Evaluator::field(InstanceId instance, std::uint32_t index) {
  const std::uint32_t first_state = network_.model_of(instance).first_state;
  return index < first_state ? network_.field(instance, index) : world_.state(instance)[index - first_state];
}

Endpoint Evaluator::port_of(const Node& node, bool output, Int index) {
  const Endpoint endpoint{instance_, output, node.index, static_cast<std::uint32_t>(index)};
  const std::uint32_t length = network_.port_length(instance_, network_.port(endpoint));
  if (index < 0 || index >= length) fail(node, Fault::PortIndex, index, length);
  return endpoint;
}

// For a scalar or a component. The commonest operands go round evaluate(), whose frame is costly.
Word Evaluator::evaluate_word(const Node& node) {
  switch (node.op) {
    case Op::Literal: spend(1, node); return node.value.as_word();
    case Op::Local: spend(1, node); return stack_[base_ + node.index].as_word();
    case Op::Self: spend(1, node); return instance_.index();
    case Op::Primitive: spend(1, node); return evaluate_primitive(node).as_word();
    case Op::Child: spend(1, node); return child(node);
    default: return evaluate(node).as_word();
  }
}

Value Evaluator::evaluate_primitive(const Node& node) {
  Word operands[3] = {};
  Word* next = operands;
  for (const Node& operand : node.operands) *next++ = evaluate_word(operand);
  return apply(node, operands);
}

Value Evaluator::evaluate(const Node& node) {
  spend(1, node);
  switch (node.op) {
    case Op::Literal: return node.value;
    case Op::Local: return stack_[base_ + node.index];
    case Op::Field: return field(instance_, node.index);
    case Op::Member: return evaluate(node[0]).items()[node.index];
    case Op::Primitive: return evaluate_primitive(node);
    case Op::Compare: {
      const Value left = evaluate(node[0]);
      const Value right = evaluate(node[1]);
      if (!is_scalar(node[0].type)) spend_on(left, node);
      return Value::of_bool(holds(static_cast<Comparison>(node.index), Value::compare(left, right)));
    }
    case Op::If:
    case Op::Match: return evaluate(taken_branch(node));
    case Op::Call: return invoke(node);
    case Op::Self: return Value::of_int(instance_.index());
    case Op::Child:
    case Op::ChildAt:
    case Op::ChildCount: return Value::of_int(static_cast<Int>(child(node)));
    case Op::FieldOf: return field(InstanceId(evaluate_word(node[0])), node.index);
    case Op::Element:
    case Op::Lookup:
    case Op::Length:
    case Op::Contains:
    case Op::Get:
    case Op::EndKey:
    case Op::Keys:
    case Op::Values: return read_container(node);
    case Op::Assign:
    case Op::Update:
    case Op::Push:
    case Op::Pop:
    case Op::Insert:
    case Op::Remove:
    case Op::Clear:
    case Op::Sort: return change(node);
    default: return evaluate_rare(node);
  }
}

// Apart from evaluate(), whose frame should stay small.
Value Evaluator::evaluate_rare(const Node& node) {
  switch (node.op) {
    case Op::Zero:
      return is(node.type, Kind::Struct) ? world_.struct_zero(program_, node.type, node) : blank(node.type);
    case Op::Constant: return world_.constant(program_, node.index, node);
    case Op::Load: return world_.load(node);
    case Op::RootArgument: {
      const Value* given = world_.root_argument(node.index);
      return given != nullptr ? *given : evaluate(node[0]);
    }
    case Op::MakeStruct:
    case Op::MakeList:
    case Op::MakeMap:
    case Op::Fill: return make_container(node);
    case Op::Sum:
    case Op::Extreme:
    case Op::Discrete:
    case Op::ChooseFrom: return reduce(node);
    case Op::Join: {
      const Value left = evaluate(node[0]);
      return join(node, left, evaluate(node[1]));
    }
    case Op::Str: {
      const Value shown = evaluate(node[0]);
      spend_on(shown, node);
      std::string text = to_text(node[0].type, shown, devs::Style::Str, program_.decimals);
      spend(text.size(), node);
      return Value::of_string(std::move(text));
    }
    case Op::Between: {
      const Time lo = evaluate_int(node[0]);
      const Time hi = evaluate_int(node[1]);
      if (lo < 0 || lo > hi) fail(node, Fault::BadWindow, lo, hi);
      return Value::of_int(lo == hi ? lo : world_.between(instance_, lo, hi, node));
    }
    case Op::Now: return Value::of_int(world_.now(node));
    case Op::Elapsed: return Value::of_int(world_.elapsed(instance_, node));
    case Op::Remaining: return Value::of_int(world_.remaining(instance_, node));
    case Op::Bag:
    case Op::BagLength: {
      const Value bag = world_.bag(port_of(node, false, node.operands.empty() ? 0 : evaluate_int(node[0])));
      return node.op == Op::Bag ? bag : Value::of_int(static_cast<Int>(bag.items().size()));
    }
    case Op::ReportOf: return world_.report(InstanceId(evaluate_word(node[0])), node.index);
    case Op::Selected: return selected(node);
    case Op::Block: {
      for (std::size_t index = 0; index + 1 < node.operands.size(); ++index) execute(node[index]);
      Value value = evaluate(node.operands.back());
      end_scope(node);
      return value;
    }
    default: throw std::logic_error("a statement stands where a value is needed");
  }
}

const Node& Evaluator::taken_branch(const Node& node) {
  std::size_t arm = 0;
  for (; arm + 1 < node.operands.size(); arm += 2) {
    if (evaluate(node[arm]).as_bool()) return node[arm + 1];
  }
  return node[arm];
}

// A dead local must not keep a list shared: the next write to it would copy it.
void Evaluator::end_scope(const Node& block) {
  for (const Node& statement : block.operands) {
    if (statement.op == Op::Declare) stack_[base_ + statement.index] = {};
  }
}

Evaluator::Flow Evaluator::execute(const Node& node) {
  switch (node.op) {
    case Op::Block: {
      Flow flow = Flow::Next;
      for (const Node& statement : node.operands) {
        flow = execute(statement);
        if (flow != Flow::Next) break;
      }
      end_scope(node);
      return flow;
    }
    case Op::Declare: {
      Value value = evaluate(node[0]);
      stack_[base_ + node.index] = std::move(value);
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
    case Op::Assert:
      if (evaluate(node[0]).as_bool()) break;
      if (node.operands.size() == 1) fail(node, Fault::Assertion);
      fail(node, Fault::AssertionBecause, devs::text_operand(evaluate(node[1]).text().c_str()));
    case Op::Print: print(node); break;
    case Op::Emit: emit(node); break;
    case Op::Keep: world_.keep(); break;
    case Op::Stop: world_.stop(); break;
    case Op::Restart: break;
    case Op::Shape:
    case Op::Make:
    case Op::Couple:
    case Op::Select: build(node); break;
    default: evaluate(node);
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
      stack_[base_ + node.index] = Value::of_int(counter);
      if (!goes_on()) break;
    }
  } else {
    const Value list = evaluate(node[0]);
    for (const Value& element : list.items()) {
      stack_[base_ + node.index] = element;
      if (!goes_on()) break;
    }
    stack_[base_ + node.index] = {};
  }
  return flow == Flow::Return ? flow : Flow::Next;
}

void Evaluator::print(const Node& node) {
  std::string text;
  for (const Node& operand : node.operands) text += " " + evaluate(operand).text();
  world_.print(instance_, text + "\n");
}

void Evaluator::emit(const Node& node) {
  const Port& port = network_.model_of(instance_).outputs[node.index];
  const Int index = port.length_field ? evaluate_int(node[0]) : 0;
  Value value = port.type != nullptr ? evaluate(node.operands.back()) : Value();
  world_.emit(port_of(node, true, index), std::move(value));
}

}  // namespace devsc
