#include "compiler/codegen/emit/unit.h"

#include <llvm/IR/MDBuilder.h>

#include <algorithm>

#include "compiler/ir/wire.h"
#include "runtime/kernel/run.h"

namespace devsc {

Unit::Unit(const Blueprint& planned, llvm::Module& kernel)
    : blueprint(planned),
      program(planned.program),
      module(kernel),
      context(kernel.getContext()),
      pointer(llvm::PointerType::getUnqual(context)),
      null(llvm::ConstantPointerNull::get(pointer)),
      emits_in_recursion(std::ranges::any_of(program.functions,
                                             [](const Function& each) { return each.recursive && each.has(Emits); })),
      arena_bytes_(planned.record_bytes) {
  number_library_functions();
  site(program[program.root].where);  // site 0, for errors that belong to no line
  // A check that fails costs a run nothing, so it must not keep the function around it from being inlined.
  module.getFunction("devs_fail")->addFnAttr("call-inline-cost", "0");
  // Then the loops can keep the run's counters in registers.
  module.getFunction("devs_take_steps")->addDereferenceableParamAttr(0, sizeof(devs::Run));
}

llvm::Type* Unit::type_of(Type type) {
  if (type == nullptr) return llvm::Type::getVoidTy(context);
  llvm::Type* half = llvm::Type::getInt32Ty(context);
  switch (type->kind) {
    case Kind::Bool: return llvm::Type::getInt1Ty(context);
    case Kind::Enum: return half;
    case Kind::Real: return llvm::Type::getDoubleTy(context);
    case Kind::Int:
    case Kind::Time: return llvm::Type::getInt64Ty(context);
    case Kind::Struct: break;
    case Kind::String:
    case Kind::List:
    case Kind::Map: return llvm::StructType::get(pointer, half, half);
  }
  llvm::Type*& known = types_[type];
  if (known != nullptr) return known;
  std::vector<llvm::Type*> fields;
  for (const devs::FieldInfo& field : type->fields) fields.push_back(type_of(field.type));
  return known = llvm::StructType::get(context, fields);
}

llvm::MDNode* Unit::access_tag(const std::string& kind, Home home) {
  llvm::MDNode*& tag = access_tags_[{kind, home}];
  if (tag != nullptr) return tag;
  llvm::MDBuilder builder(context);
  // Under Clang's own root, or LLVM would not compare these with the kernel's accesses at all.
  llvm::MDNode* bytes = builder.createTBAAScalarTypeNode("omnipotent char", builder.createTBAARoot("Simple C++ TBAA"));
  llvm::MDNode* type = builder.createTBAAScalarTypeNode("model " + kind, bytes);
  if (home.owner != nullptr) type = builder.createTBAAScalarTypeNode(std::to_string(access_tags_.size()), type);
  return tag = builder.createTBAAStructTagNode(type, type, 0);
}

llvm::GlobalVariable* Unit::global(llvm::Constant* contents) {
  auto* variable =
      new llvm::GlobalVariable(module, contents->getType(), true, llvm::GlobalValue::PrivateLinkage, contents);
  variable->setAlignment(llvm::Align(sizeof(Word)));
  return variable;
}

llvm::Constant* Unit::text(const std::string& text) {
  llvm::Constant*& known = texts_[text];
  return known != nullptr ? known : known = data(text.c_str(), text.size() + 1);
}

// As one string, which costs LLVM next to nothing however long it is.
llvm::Constant* Unit::data(const void* bytes, std::size_t size) {
  return global(llvm::ConstantDataArray::getString(context, {static_cast<const char*>(bytes), size}, size == 0));
}

llvm::Constant* Unit::route_table() {
  return route_table_ != nullptr ? route_table_ : route_table_ = data(blueprint.routes.words);
}

llvm::Constant* Unit::type_info(Type type) {
  if (type == nullptr) return null;
  if (const auto known = type_infos_.find(type); known != type_infos_.end()) return known->second;
  std::vector<Image<devs::FieldInfo>> fields;
  for (const devs::FieldInfo& field : type->fields) {
    Image<devs::FieldInfo>& image = fields.emplace_back();
    image->offset = field.offset;
    image->has_default = field.has_default;
    image.point(image->name, text(field.name));
    image.point(image->type, type_info(field.type));
    if (field.initial == nullptr) continue;
    image.point(image->initial,
                data(field.initial, (devs::skip_value(field.type, field.initial) - field.initial) * sizeof(Word)));
  }
  Image<devs::TypeInfo> image;
  image->kind = type->kind;
  image->form = type->form;
  image.point(image->names, type_info(type->names));
  image->size = type->size;
  image->alignment = type->alignment;
  image->managed = type->managed;
  image.point(image->name, text(type->name));
  image.point(image->key, type_info(type->key));
  image.point(image->element, type_info(type->element));
  image.point(image->fields, table(fields), fields.size());
  return type_infos_[type] = table(std::vector{image});
}

// Not the scheduler's, which cannot fail, and should not pay for saying where they were called.
void Unit::number_library_functions() {
  for (const Function& each : program.functions) {
    walk(each.body, [&](const Node& node) {
      if (node.op != Op::Call || noted_callers_.size() == devs::max_noted_callers) return;
      if (program.in_library(program[node.callee()].where) && !scheduler.has(node.callee()))
        noted_callers_.try_emplace(node.callee(), noted_callers_.size());
    });
  }
}

Unit::Caller Unit::noted_caller(FunctionId function) const {
  const auto found = noted_callers_.find(function);
  return found == noted_callers_.end() ? Caller() : Caller{devs::SiteHeader::Link::Noted, found->second};
}

Unit::Caller Unit::caller_of_inlined(std::uint32_t inlined_call) {
  if (inlined_call == 0) return {};
  const InlinedCall& call = program.inlined_calls[inlined_call - 1];
  if (!program.in_library(program[call.callee].where)) return {};
  return {devs::SiteHeader::Link::Fixed, site(call.where, caller_of_inlined(call.outer))};
}

devs::Site Unit::site(Location where, Caller caller) {
  if (!where.file) return 0;
  if (!program.in_library(where)) caller = {};
  const auto [entry, fresh] = site_offsets_.try_emplace({where, caller}, sites_.size());
  if (!fresh) return entry->second;
  const devs::SiteHeader header{caller.index, caller.link, program.origin(where)};
  sites_.append(reinterpret_cast<const char*>(&header), sizeof header);
  sites_ += program.sources->position(where) + '\0' + program.sources->excerpt(where) + '\0';
  return entry->second;
}

Word Unit::add_to_pool(Type type, std::span<const Value> values) {
  PooledValues& pooled = pool_.emplace_back(PooledValues{type, arena_bytes_, values.size(), {}});
  for (const Value& value : values) encode(type, value, pooled.words);
  arena_bytes_ += devs::align_up(values.size() * type->size, sizeof(Word));
  return pooled.offset;
}

Word Unit::pooled(Type type, const Value& value) {
  const auto [entry, fresh] = pooled_[type].try_emplace(value, 0);
  if (fresh) entry->second = add_to_pool(type, {&value, 1});
  return entry->second;
}

Word Unit::pooled_captures(Type type) {
  const auto [entry, fresh] = pooled_captures_.try_emplace(type, 0);
  if (fresh) entry->second = add_to_pool(type, blueprint.routes.captures.at(type));
  return entry->second;
}

llvm::Function* Unit::function(const std::string& name, llvm::Type* result, const std::vector<llvm::Type*>& parameters,
                               std::function<void(llvm::Function*)> define) {
  // The prefix keeps a user's name clear of LLVM's own, which begin with `llvm.`.
  const std::string symbol = "model." + name;
  if (llvm::Function* known = module.getFunction(symbol)) return known;
  llvm::Function* made = llvm::Function::Create(llvm::FunctionType::get(result, parameters, false),
                                                llvm::GlobalValue::InternalLinkage, symbol, module);
  made->setDoesNotThrow();
  // The kernel's functions inline only into those that forgo the same built-ins.
  for (const llvm::Attribute& attribute : module.getFunction("devs_take_steps")->getAttributes().getFnAttrs()) {
    if (attribute.isStringAttribute() && attribute.getKindAsString().starts_with("no-builtin"))
      made->addFnAttr(attribute);
  }
  pending_.emplace_back([made, define = std::move(define)] { define(made); });
  return made;
}

void Unit::define_pending() {
  while (!pending_.empty()) {
    const std::function<void()> define = std::move(pending_.back());
    pending_.pop_back();
    define();
  }
}

}  // namespace devsc
