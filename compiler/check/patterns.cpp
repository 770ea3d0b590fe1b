#include "compiler/check/patterns.h"

#include <algorithm>

#include "compiler/check/enums.h"
#include "compiler/check/names.h"
#include "compiler/check/optionals.h"
#include "compiler/support/diagnostics/values.h"

namespace devsc::checking {
namespace {

const Expr& head_of(const Expr& pattern) { return pattern.kind == Expr::Call ? pattern[0] : pattern; }

bool is_binder(const Expr& field) { return field.kind == Expr::Name && field.text != "_"; }

}  // namespace

std::optional<Int> member_pattern(Context& context, const Expr& pattern, Type type) {
  const Expr& head = head_of(pattern);
  if (head.kind != Expr::Dot) {
    const Type named = head.kind == Expr::Member ? enum_named_by(context, head[0]) : nullptr;
    if (named == nullptr) return {};
    if (named != type) context.fail(pattern.where, Diag::TypeMismatch, type->name, named->name);
  }
  const ast::Name name = name_of(head);
  const Int number = member_number(context, type, name);
  if (pattern.kind != Expr::Call) return number;
  if (!member_has_data(type, number)) context.fail(pattern.where, Diag::MemberWithoutData, name.text);
  const std::size_t fields = record_type(type, number)->fields.size;
  if (pattern.names.size() != fields) {
    context.fail(pattern.where, Diag::PatternFields, name.text, counted(fields, "field"), pattern.names.size());
  }
  for (std::size_t at = 0; at < fields; ++at) {
    if (pattern[at + 1].kind != Expr::Name || !pattern.names[at].text.empty()) {
      context.fail(pattern[at + 1].where, Diag::NestedPattern);
    }
  }
  return number;
}

bool binds_names(const Expr& pattern) {
  return pattern.kind == Expr::Call && std::any_of(pattern.operands.begin() + 1, pattern.operands.end(), is_binder);
}

Node pattern_test(Context& context, const Expr& pattern, const Node& subject) {
  const Type type = subject.type;
  if (pattern.kind == Expr::Name) {
    if (!is_optional(type)) context.fail(subject.where, Diag::NeverNone, type->name);
    return has_value(subject);
  }
  const std::optional<Int> number = is_enum(type) ? member_pattern(context, pattern, type) : std::nullopt;
  if (!number) {
    Diagnostic& unsuited = context.error(pattern.where, Diag::LetPattern, type->name);
    if (is_optional(type)) unsuited.help("a plain name takes an optional's value, as in `if let v = x`");
    throw Abandon();
  }
  return compare(Comparison::Equal, pattern.where, tag_of(subject),
                 int_literal(tag_type(type), pattern.where, *number));
}

std::vector<Node> bind_pattern(Context& context, const Expr& pattern, const Node& subject) {
  std::vector<Node> statements;
  const auto bind = [&](const Expr& name, Node value) {
    if (!is_binder(name)) return;
    const Node local = declare_local(context, name_of(name), value.type);
    statements.push_back(indexed(Op::Declare, nullptr, name.where, local.index, std::move(value)));
  };
  if (is_optional(subject.type)) {
    bind(pattern, held_value(subject));
  } else if (has_data(subject.type) && binds_names(pattern)) {
    const Int number = member_number(context, subject.type, name_of(pattern[0]));
    const Type record = record_type(subject.type, number);
    const Node data = indexed(Op::Member, record, pattern.where, number + 1, subject);
    for (std::size_t field = 0; field < record->fields.size; ++field) {
      bind(pattern[field + 1], indexed(Op::Member, record->fields[field].type, pattern.where, field, data));
    }
  }
  return statements;
}

void bind_as_failed(Context& context, const Expr& pattern) {
  if (is_binder(pattern)) context.scope->bind(pattern.text, {Binding::Failed});
  if (pattern.kind != Expr::Call) return;
  for (std::size_t field = 1; field < pattern.operands.size(); ++field) bind_as_failed(context, pattern[field]);
}

}  // namespace devsc::checking
