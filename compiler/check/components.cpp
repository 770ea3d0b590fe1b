#include "compiler/check/components.h"

#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/match.h"
#include "compiler/check/model_arguments.h"
#include "compiler/check/models.h"
#include "compiler/check/names.h"
#include "compiler/check/structure.h"
#include "compiler/support/diagnostics/models.h"
#include "compiler/support/diagnostics/structure.h"

namespace devsc::checking {
namespace {

using Child = ModelInstance::Child;

bool in_other_arms(const Child& one, const Child& other) {
  const auto [left, right] = std::ranges::mismatch(one.around, other.around);
  return left != one.around.end() && right != other.around.end() && (*left)->kind == Declaration::Group;
}

// Returns false unless all that have the last one's name stand in other arms.
bool add_namesake(Context& context, ModelInstance& model, std::uint32_t first) {
  const Child& added = model.children.back();
  std::vector<Component>& components = model.ir.components;
  std::uint32_t last = first;
  for (std::optional<std::uint32_t> each = first; each; each = components[*each].next_namesake) {
    if (!in_other_arms(model.children[*each], added)) return false;
    last = *each;
  }
  const Location where = added.declaration->where;
  if (components[first].dynamic || components.back().dynamic) {
    context.error(where, Diag::BadDynamicArray, "is declared once; to vary its model, give that as a parameter")
        .note(components[first].where, "the first is here");
  } else if (components[first].dimensions != components.back().dimensions) {
    context.error(where, Diag::NamesakesDiffer, components[first].name)
        .note(components[first].where, "the first is here");
  } else {
    components[last].next_namesake = components.size() - 1;
  }
  return true;
}

void declare_within(Context& context, ModelInstance& model, const Declaration& group,
                    std::vector<const Declaration*>& around) {
  for (const Declaration& member : group.members) {
    around.push_back(&member);
    declare_within(context, model, member, around);
    around.pop_back();
    if (member.kind != Declaration::Component) continue;
    if (std::ranges::count(around, Declaration::For, &Declaration::kind) > 0)
      context.error(member.where, Diag::ComponentInLoop);
    if (member.name.text == "any") context.error(member.where, Diag::ComponentNamedAny);
    model.children.push_back({&member, around});
    model.ir.components.push_back(
        {member.name.text, member.where, {}, static_cast<std::uint32_t>(member.exprs.size()), {}, member.is_dynamic});
    const Member* namesake = model.find(member.name.text);
    if (namesake == nullptr || namesake->kind != Member::Component || !add_namesake(context, model, namesake->index))
      declare_member(context, model, member.name, Member::Component, model.children.size() - 1, &member);
  }
}

// The code after one declaration's `=`.
class Making {
 public:
  Making(Context& context, std::uint32_t declaration)
      : context_(context),
        declaration_(declaration),
        declared_(*context.scope->model->children[declaration].declaration) {}

  Node check(const Expr& written) {
    if (!is_choice(written)) return check_call(written);
    if (declared_.is_dynamic) context_.fail(written.where, Diag::BadDynamicArray, "has one model for all its elements");
    if (written.kind == Expr::Match)
      return match_choice(context_, written, [&](const Expr& arm) { return check(arm); });
    Node condition = constant_expression(context_, written[0], bool_type, "what chooses a component's model");
    Node then = check(written[1]);
    return make_node(Op::If, nullptr, written.where, std::move(condition), std::move(then), check(written[2]));
  }

  // Once the whole declaration has passed.
  void note_models() const {
    ModelInstance& parent = *context_.scope->model;
    if (!parent.children[declaration_].models.empty()) return;
    parent.children[declaration_].models = models_;
    for (const ModelInstance* model : models_) parent.ir.components[declaration_].models.push_back(model->id);
  }

  std::optional<Node> index;  // in a dynamic array
  std::optional<Node> given;  // by `new`

 private:
  static bool is_choice(const Expr& expr) { return expr.kind == Expr::Conditional || expr.kind == Expr::Match; }

  // `Cell(c ? A : B)` is `c ? Cell(A) : Cell(B)`, as each model makes another Cell.
  const Expr* with_choice_outside(const Expr& call, const Callee& callee) {
    const std::vector<ast::Parameter>& parameters = *callee.parameters;
    for (std::size_t at = 0; at < call.names.size(); ++at) {
      const auto parameter = std::ranges::find_if(parameters, [&](const ast::Parameter& each) {
        return call.names[at].text.empty() ? &each == parameters.data() + std::min(at, parameters.size())
                                           : each.name.text == call.names[at].text;
      });
      if (!is_choice(call[at + 1]) || parameter == parameters.end() ||
          !takes_model(context_, callee.around, *parameter))
        continue;
      Expr& choice = context_.made_up_calls.emplace_back(call[at + 1]);
      const std::size_t stride = choice.kind == Expr::Match ? 2 : 1;
      for (std::size_t arm = stride; arm < choice.operands.size(); arm += stride) {
        Expr whole = call;
        whole.operands[at + 1] = std::move(choice.operands[arm]);
        choice.operands[arm] = std::move(whole);
      }
      return &choice;
    }
    return nullptr;
  }

  Node element_argument(const ast::Parameter& parameter, Node value) const {
    if (parameter.is_const || parameter.type.kind == ast::Type::Function) {
      walk(value, [&](const Node& part) {
        if (part.op == Op::Local && part.index == index->index)
          context_.fail(part.where, Diag::SharedArgument, parameter.name.text, "depend on the index");
      });
    }
    for (std::size_t field = 0; given && field < given->type->fields.size; ++field) {
      if (given->type->fields[field].name == parameter.name.text)
        return indexed(Op::Member, value.type, value.where, field, *given);
    }
    return value;
  }

  Node check_call(const Expr& call) {
    const std::optional<ast::Type> name = call.kind == Expr::Call ? ast::as_model_name(call[0]) : std::nullopt;
    if (!name) {
      Diagnostic& wrong = context_.error(call.where, Diag::NotAModel);
      if (ast::as_model_name(call))
        wrong.help(fmt::format("its arguments follow, even if there are none: `{}()`",
                               context_.program.sources->text(call.where)));
      throw Abandon();
    }
    const auto [global, types] = find_model(context_, *name);
    const std::vector<ast::Parameter>& parameters = global.declaration->parameters;
    Callee callee{
        global.declaration->name.text, {global.module, types, global.declaration}, &parameters, nullptr, nullptr, true};
    if (const Expr* choice = with_choice_outside(call, callee)) return check(*choice);
    if (index)
      callee.wrap = [&](std::size_t at, Node value) { return element_argument(parameters[at], std::move(value)); };
    Arguments bound = bind_arguments(context_, callee, call, nullptr);
    ModelInstance& child = model_instance(context_, global, types, types_of(bound.values), call.where);
    if (std::ranges::count(models_, &child) == 0) models_.push_back(&child);
    if (index) bound.values.push_back(*index);
    return value_after(std::move(bound.prelude),
                       {Op::Make, nullptr, declared_.where, declaration_, std::move(bound.values), child.id});
  }

  Context& context_;
  std::uint32_t declaration_;
  const Declaration& declared_;
  std::vector<ModelInstance*> models_;
};

}  // namespace

void declare_components(Context& context, ModelInstance& model) {
  std::vector<const Declaration*> around;
  declare_within(context, model, *model.declaration, around);
}

Node make_component(Context& context, const Declaration& declared) {
  ModelInstance& parent = *context.scope->model;
  const Member& member = *parent.find(declared.name.text);
  std::optional<std::uint32_t> index = member.kind == Member::Component ? std::optional(member.index) : std::nullopt;
  while (index && parent.children[*index].declaration != &declared) index = parent.ir.components[*index].next_namesake;
  if (!index) throw Abandon();  // its name is taken, which has been reported
  if (declared.is_dynamic && declared.exprs.size() != 1)
    context.fail(declared.where, Diag::BadDynamicArray, "has one index, as in `agent[id in 0..n]`");

  const LocalScope names(*context.scope);
  std::vector<Node> statements;
  Node shape = indexed(Op::Shape, nullptr, declared.where, *index);
  for (std::size_t at = 0; at < declared.exprs.size(); ++at) {
    auto [lo, hi] = dimension_bounds(context, declared, at);
    const Node first = declare_temporary(context, std::move(lo), statements);
    // A backward range is empty, but a negative size is an error.
    if (declared.exprs[at].kind == Expr::Range) hi = primitive(Primitive::MaxInt, declared.where, first, std::move(hi));
    shape.operands.push_back(first);
    shape.operands.push_back(declare_temporary(context, std::move(hi), statements));
  }
  if (declared.is_dynamic) {
    parent.ir.components[*index].maker = define_maker(context, *index, nullptr);
    return value_after(std::move(statements), std::move(shape));
  }
  std::vector<Node> counters;
  counters.reserve(declared.binders.size());
  for (const ast::Name& binder : declared.binders) counters.push_back(declare_local(context, binder, int_type));
  Making making(context, *index);
  Node each = making.check(*declared.value);
  making.note_models();
  for (std::size_t at = counters.size(); at-- > 0;) {
    each = indexed(Op::ForRange, nullptr, declared.where, counters[at].index, shape[2 * at], shape[2 * at + 1],
                   std::move(each));
  }
  statements.push_back(std::move(shape));
  return value_after(std::move(statements), std::move(each));
}

FunctionId define_maker(Context& context, std::uint32_t declaration, Type given) {
  const ModelInstance& parent = *context.scope->model;
  const Declaration& declared = *parent.children[declaration].declaration;
  const FunctionId maker = define_function(context, parent.around, {"make " + declared.name.text, declared.where}, [&] {
    context.scope->role = Role::Making;
    Making making(context, declaration);
    making.index = declare_parameter(context, {"", declared.where}, int_type);
    if (given != nullptr) making.given = declare_parameter(context, {"", declared.where}, given);
    std::vector<Node> statements;
    for (const Declaration* group : parent.children[declaration].around) declare_constants(context, *group, statements);
    if (const ast::Name& binder = declared.binders[0]; !binder.text.empty() && binder.text != "_") {
      refuse_hiding(context, binder);
      context.scope->bind(binder.text, {.node = *making.index, .capturable = true});
    }
    Node code = making.check(*declared.value);
    making.note_models();
    return value_after(std::move(statements), std::move(code));
  });
  return restrict_effects(context, maker, "a component's size or argument");
}

std::pair<Node, Node> dimension_bounds(Context& context, const Declaration& component, std::size_t dimension) {
  const Expr& written = component.exprs[dimension];
  const auto bound = [&](const Expr& expr) {
    return constant_expression(context, expr, int_type, "the size of a component array");
  };
  if (written.kind == Expr::Range) {
    Node lo = bound(written[0]);
    return {std::move(lo), bound(written[1])};
  }
  if (!component.binders[dimension].text.empty()) context.fail(written.where, Diag::IndexWithoutRange);
  return {int_literal(int_type, written.where, 0), bound(written)};
}

}  // namespace devsc::checking
