// The evaluator's lists, maps, strings and places.
#include <algorithm>
#include <array>

#include "compiler/eval/site.h"
#include "compiler/ir/symbols.h"
#include "compiler/ir/wire.h"
#include "runtime/kernel/chance.h"

namespace devsc {

using devs::Fault;

namespace {

constexpr std::uint64_t allocation_cost = 8;  // in operations, so that the limit on them bounds time too

Value count(std::size_t size) { return Value::of_int(static_cast<Int>(size)); }

}  // namespace

void Evaluator::spend_on(const Value& value, const Node& at) {
  if (!is_limited()) return;
  spend(1 + value.text_size() / sizeof(Value), at);
  value.for_each_part([&](const Value& part) { spend_on(part, at); });
}

std::size_t Evaluator::checked_index(const Node& node, const Value& index, std::size_t length) {
  if (index.as_word() >= length) fail(node, Fault::ListIndex, index.as_word(), length);
  return index.as_word();
}

void Evaluator::check_key(const Node& node, const Value& key) {
  spend(allocation_cost, node);
  spend_on(key, node);
  if (symbols_ != nullptr) symbols_->at = &node;
  if (key.holds_nan()) fail(node, Fault::NanKey);
}

void Evaluator::fail_missing_key(const Node& node, const Value& key) {
  const std::string text =
      symbols_ != nullptr ? "" : to_text(node[0].type->key, key, devs::Style::Json, program_.decimals);
  fail(node, Fault::MissingKey, devs::text_operand(text.c_str()));
}

Value Evaluator::join(const Node& node, const Value& left, const Value& right) {
  const std::size_t length = left.text().size() + right.text().size();
  if (length > devs::max_length) fail(node, Fault::TooLong);
  spend(allocation_cost + length / sizeof(Value), node);
  return Value::of_string(left.text() + right.text());
}

Value Evaluator::read_container(const Node& node) {
  const Value container = evaluate(node[0]);
  const Value operand = node.operands.size() > 1 ? evaluate(node[1]) : Value();
  if (node[0].type == string_type) return count(container.text().size());
  if (is(node[0].type, Kind::List)) {
    const Value::Items& list = container.items();
    if (node.op == Op::Length) return count(list.size());
    if (node.op == Op::Element) return list[checked_index(node, operand, list.size())];
    spend_on(container, node);
    return Value::of_bool(
        std::ranges::any_of(list, [&](const Value& element) { return std::is_eq(Value::compare(element, operand)); }));
  }
  return read_map(node, container.entries(), operand);
}

Value Evaluator::read_map(const Node& node, const Value::Entries& map, const Value& operand) {
  if (node.op == Op::Length) return count(map.size());
  if (node.op == Op::EndKey) {
    if (map.empty()) fail(node, Fault::EmptyMap);
    return node.at_back() ? map.rbegin()->first : map.begin()->first;
  }
  if (node.op == Op::Keys || node.op == Op::Values) {
    spend(allocation_cost + map.size(), node);
    Value::Items list;
    for (const auto& [key, value] : map) list.push_back(node.op == Op::Keys ? key : value);
    return Value::of_items(std::move(list));
  }
  Value fallback = node.op == Op::Get ? evaluate(node[2]) : Value();
  check_key(node, operand);
  const auto found = map.find(operand);
  if (node.op == Op::Contains) return Value::of_bool(found != map.end());
  if (node.op == Op::Get) return found != map.end() ? found->second : fallback;
  if (node.op != Op::Lookup) unexpected(node);
  if (found == map.end()) fail_missing_key(node, operand);
  return found->second;
}

Value Evaluator::make_container(const Node& node) {
  spend(allocation_cost, node);
  std::vector<Value> operands;
  operands.reserve(node.operands.size());
  for (const Node& operand : node.operands) operands.push_back(evaluate(operand));
  if (node.op == Op::Fill) {
    const Int length = operands[1].as_int();
    if (length < 0) fail(node, Fault::NegativeLength, length);
    if (length > devs::max_length) fail(node, Fault::TooLong);
    spend(length, node);
    return Value::of_items(Value::Items(std::vector<Value>(length, operands[0])));
  }
  if (node.op != Op::MakeMap) return Value::of_items(Value::Items(std::move(operands)));
  Value::Entries map;
  for (std::size_t at = 0; at < operands.size(); at += 2) {
    check_key(node, operands[at]);
    map[operands[at]] = operands[at + 1];
  }
  return Value::of_entries(std::move(map));
}

Value Evaluator::reduce(const Node& node) {
  const Value held = evaluate(node[0]);
  const Value::Items& list = held.items();
  const auto length = static_cast<Int>(list.size());
  Site at{*this, node};
  if (node.op != Op::ChooseFrom) spend(length, node);
  if (node.op == Op::Discrete) {
    return Value::of_int(devs::primitive::discrete(at, length, [&](Int index) { return list[index].as_real(); }));
  }
  if (node.op != Op::Sum && list.empty()) fail(node, Fault::EmptyList);
  if (node.op == Op::ChooseFrom) return list[at.choose(0, length - 1)];
  Value result = node.op == Op::Sum ? blank(node.type) : list[0];
  for (const Value& element : list) {
    const Value operands[] = {result, element};
    result = apply(node, std::span(operands));
  }
  return result;
}

void Evaluator::push_indices(const Node& place) {
  if (!is_path(place)) return;
  push_indices(place[0]);
  if (place.op == Op::Member) return;
  Value index = evaluate(place[1]);
  stack_.push_back(std::move(index));
}

// The place's indices are on the stack from `next_index` on.
Value& Evaluator::find(const Node& place, std::size_t& next_index, bool inserting) {
  if (place.op == Op::Local) return local(place.index);
  if (place.op == Op::Field) return world_.state(instance_)[place.index - network_.model_of(instance_).first_state];
  Value& whole = find(place[0], next_index);
  if (place.op == Op::Lookup) {
    if (whole.shared()) spend(whole.entries().size() * allocation_cost, place);
    const Value& key = stack_[next_index++];
    check_key(place, key);
    if (!inserting && !whole.entries().contains(key)) fail_missing_key(place, key);
    return whole.own_entries()[key];
  }
  if (whole.shared()) spend(whole.items().size(), place);
  Value::Items& items = whole.own_items();
  return items[place.op == Op::Member ? place.index : checked_index(place, stack_[next_index++], items.size())];
}

Value Evaluator::change(const Node& node) {
  const std::size_t mark = stack_.size();
  push_indices(node[0]);
  Value operands[2];
  for (std::size_t at = 1; at < node.operands.size(); ++at) operands[at - 1] = evaluate(node[at]);
  std::size_t next_index = mark;
  Value& target = find(node[0], next_index, node.op == Op::Assign);
  Value result;
  if (node.op == Op::Assign) {
    target = std::move(operands[0]);
  } else if (node.op == Op::Update) {
    target =
        node[0].type == string_type ? join(node, target, operands[0]) : apply(node, std::array{target, operands[0]});
  } else if (node.op == Op::Clear) {
    target = blank(node[0].type);
  } else if (is(node[0].type, Kind::Map)) {
    if (target.shared()) spend(target.entries().size() * allocation_cost, node);
    check_key(node, operands[0]);
    auto entry = target.own_entries().extract(operands[0]);
    if (entry.empty()) fail_missing_key(node, operands[0]);
    result = std::move(entry.mapped());
  } else {
    if (target.shared()) spend(target.items().size(), node);
    result = change_list(node, target.own_items(), operands);
  }
  stack_.resize(mark);
  return result;
}

Value Evaluator::change_list(const Node& node, Value::Items& list, std::span<Value> operands) {
  if (node.op == Op::Pop) {
    if (list.empty()) fail(node, Fault::EmptyList);
    return list.remove(node.at_back() ? list.size() - 1 : 0);
  }
  if (node.op == Op::Remove) {
    const std::size_t index = checked_index(node, operands[0], list.size());
    if (index > 0) spend(list.size() - index, node);
    return list.remove(index);
  }
  if (node.op == Op::Sort) {
    spend(list.size() * std::bit_width(list.size()), node);
    for (const Value& element : list) spend_on(element, node);
    if (std::ranges::any_of(list, &Value::holds_nan)) fail(node, Fault::NanOrder);
    std::ranges::stable_sort(list, Value::KeyOrder());
    return {};
  }
  if (node.op != Op::Insert && node.op != Op::Push) unexpected(node);
  const Word index = node.op == Op::Insert ? operands[0].as_word() : node.at_back() ? list.size() : 0;
  if (index > list.size()) fail(node, Fault::ListIndex, index, list.size());
  if (list.size() == devs::max_length) fail(node, Fault::TooLong);
  if (index > 0) spend(list.size() - index, node);
  list.insert(index, std::move(operands[node.op == Op::Insert ? 1 : 0]));
  return {};
}

}  // namespace devsc
