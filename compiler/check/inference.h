// Infers a call's type arguments from its arguments, and from the expected type for what those leave open.
#pragma once

#include "compiler/check/optionals.h"
#include "compiler/check/types.h"

namespace devsc::checking {

class Inference {
 public:
  enum Strength { None, Open, Expected, Firm, Written };  // no guess is as strong as Written

  Inference(Context& context, const Surroundings& around, const std::vector<ast::Name>* parameters)
      : context_(context), around_(around) {
    if (parameters == nullptr) return;
    for (const ast::Name& parameter : *parameters) guesses_.push_back({parameter.text});
  }

  // `pattern`, as the callee wrote it, has met `actual`.
  void learn(const ast::Type& pattern, Type actual, Strength strength) {
    if (pattern.kind == ast::Type::Optional) return learn(pattern.arguments[0], without_optional(actual), strength);
    if (actual == nullptr || pattern.kind != ast::Type::Named) return;
    if (Guess* guess = find(pattern)) {
      if (actual == int_type && is_measure(*guess)) actual = real_type;
      // Among equals a real beats an int, and among open ones `inf` beats `0`.
      const bool wider = widens(guess->type, actual) || (guess->type == int_type && strength == Open);
      if (strength > guess->strength || (strength == guess->strength && wider))
        *guess = {guess->name, actual, strength};
      return;
    }
    if (strength == Expected) actual = without_optional(actual);
    std::vector<Type> arguments;
    if (const auto instance = context_.struct_of.find(actual); instance != context_.struct_of.end()) {
      if (instance->second->declaration->name.text == pattern.name.text)
        arguments = types_of(instance->second->around.types);
    } else if (is(actual, Kind::List) && pattern.name.text == "list") {
      arguments = {actual->element};
    } else if (is(actual, Kind::Map) && pattern.name.text == "map") {
      arguments = {actual->key, actual->element};
    }
    for (std::size_t at = 0; at < arguments.size() && at < pattern.arguments.size(); ++at) {
      learn(pattern.arguments[at], arguments[at], strength);
    }
  }

  // What `pattern` is by the guesses so far; null if it needs one that is weaker than `at_least`.
  Type resolve(const ast::Type& pattern, Strength at_least) {
    return is_known(pattern, at_least) ? resolve_type_in(context_, surroundings(), pattern) : nullptr;
  }

  // The callee's surroundings, with every type parameter that has a guess.
  Surroundings surroundings() const {
    Surroundings around = around_;
    for (const Guess& guess : guesses_) {
      if (guess.type != nullptr) around.types.emplace_back(guess.name, guess.type);
    }
    return around;
  }

  const std::string* first_unknown() const {
    const auto unknown = std::ranges::find(guesses_, nullptr, &Guess::type);
    return unknown == guesses_.end() ? nullptr : &unknown->name;
  }

 private:
  struct Guess {
    std::string name;
    Type type = nullptr;
    Strength strength = None;
  };

  // The library's `Measure` is a real or a time, so that `pert(1, 2, 6)` works as `triangular(1, 2, 6)` does.
  bool is_measure(const Guess& guess) const {
    return guess.name == "Measure" &&
           (*context_.program.sources)[around_.module->file.id].origin == Origin::StandardLibrary;
  }

  static bool widens(Type from, Type to) {
    if (is_optional(to)) return from == held_by(to) || widens(without_optional(from), held_by(to));
    const bool same_container = (is(from, Kind::List) || is(from, Kind::Map)) && is(to, from->kind);
    return same_container ? widens(from->element, to->element) : from == int_type && to == real_type;
  }

  Guess* find(const ast::Type& pattern) {
    const auto found = std::ranges::find(guesses_, pattern.name.text, &Guess::name);
    return found == guesses_.end() || !pattern.module.text.empty() ? nullptr : &*found;
  }

  bool is_known(const ast::Type& pattern, Strength at_least) {
    if (const Guess* guess = find(pattern)) return guess->strength >= at_least;
    return std::ranges::all_of(pattern.arguments, [&](const ast::Type& inner) { return is_known(inner, at_least); });
  }

  Context& context_;
  Surroundings around_;
  std::vector<Guess> guesses_;
};

}  // namespace devsc::checking
