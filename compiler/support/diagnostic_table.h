// Every error and warning that compiling can give: X(name, severity, message). `Usage` is an error of the command
// line. A message ends with its name in brackets, and tests/diagnostics must trigger each.
#pragma once

// clang-format off
#define DEVSC_DIAGNOSTICS(X) \
  /* Text and syntax */ \
  X(NotUtf8, Error, "this line is not UTF-8 text; save the file as UTF-8") \
  X(StrayCharacter, Error, "the character {} cannot stand outside a string or a comment") \
  X(Unclosed, Error, "this {} is never closed; it needs a `{}`") \
  X(UnknownEscape, Error, "unknown escape in this string; the escapes are \\n, \\t, \\\" and \\\\") \
  X(Expected, Error, "expected {}, but found {}") \
  X(ReservedWord, Error, "`{}` is a reserved word, and cannot be a name") \
  X(SplitOperator, Error, "write `{}` without a space in it") \
  X(ChainedComparison, Error, "comparisons do not chain; write `a < b && b < c`") \
  X(NestedTooDeeply, Error, "this is nested too deeply: the limit is 1,000 levels, a chain of operators included") \
  X(BadNumber, Error, "`{}` is not a number") \
  X(NumberOutOfRange, Error, "`{}` is outside the range of `{}`") \
  X(FractionOfTick, Error, "`{}` is not a whole number of ticks of {}") \
  /* Files and settings */ \
  X(CannotImport, Error, "cannot import `{}`: {}") \
  X(ImportCycle, Error, "`{}` imports itself, directly or through other files") \
  X(BadSetting, Error, "`{}` must be {}") \
  X(SemanticsClash, Error, "this file is written for {} DEVS, but the model is {}; pass --semantics to use it anyway") \
  X(CannotLoad, Error, "cannot load this data:\n{}") \
  X(NoRoot, Error, "there is no model to run: none in this file is without type parameters and unused by the others") \
  X(SeveralRoots, Usage, "this file has several models that could be the root: {}; pick one with --model") \
  X(BadRoot, Usage, "--model: {}") \
  X(BadSet, Usage, "{}: {}") \
  /* Names */ \
  X(UnknownName, Error, "there is no {} named `{}`") \
  X(PrivateName, Error, "`{}` is private to its file, because it begins with `_`") \
  X(AmbiguousName, Error, "`{}` is offered by two imports; import one of them with `as`") \
  X(Duplicate, Error, "`{}` is declared twice") \
  X(Hides, Error, "`{}` would hide the {} of that name; choose another name") \
  X(NoSuchMember, Error, "`{}` has no {} named `{}`") \
  X(Misplaced, Error, "{}") \
  X(UsedBeforeItsTurn, Error, "`{}` has no value yet when this is computed") \
  X(Circular, Error, "`{}` depends on itself") \
  X(NotCapturable, Error, "a `fn(...) =>` or a method's default cannot use `{}`: only constants, and a model's parameters, `let`s and structural indices") \
  /* Types */ \
  X(TypeMismatch, Error, "expected `{}`, but this is `{}`") \
  X(NoValue, Error, "this gives no value") \
  X(CannotInfer, Error, "cannot tell {} here; write the type where the value is declared") \
  X(BadOperands, Error, "`{}` does not work on {}") \
  X(NotOrdered, Error, "`{}` has no order; only numbers, times, strings, `bool`, enums and structs of these do") \
  X(TypeArguments, Error, "`{}` takes {}, not {}") \
  X(TypeTooDeep, Error, "type arguments or generic instances are nested too deeply: the limit is 64 levels") \
  X(TooLarge, Error, "{}") \
  X(FunctionExpected, Error, "this parameter takes a function of {}: a top-level function's name, or `fn(...) => ...`") \
  /* Calls and statements */ \
  X(ArgumentCount, Error, "`{}` takes {}, not {}") \
  X(ArgumentOrder, Error, "an argument by position cannot follow one by name") \
  X(ArgumentTwice, Error, "`{}` is given twice") \
  X(MissingArgument, Error, "`{}` needs a value for `{}`") \
  X(IndexCount, Error, "`{}` takes {}, not {}") \
  X(ReadOnly, Error, "{} cannot be changed") \
  X(UnusedValue, Error, "this does nothing; only a call may stand as a statement by itself") \
  X(MissingReturn, Error, "`{}` can end without returning its `{}`") \
  X(MatchNotExhaustive, Error, "this `match` does not cover {}") \
  X(UnreachablePattern, Error, "an earlier pattern already covers this case") \
  X(ForbiddenEffect, Error, "{} may not {}") \
  X(NotConstant, Error, "{} must be known at compile time, but `{}` is not") \
  /* Models */ \
  X(MissingHandler, Error, "the input `{0}` has no handler; add `external {0} {{ }}`") \
  X(MixedHandlers, Error, "a model has either a handler for each port or one `external {{ }}`, not both") \
  X(SignalValue, Error, "`{}` is a signal, and carries no value") \
  X(MissingValue, Error, "`{0}` carries `{1}`; give it one, as in `{0}(value)`") \
  X(WrongDirection, Error, "`{}` is {}") \
  X(FeedThrough, Error, "an own input cannot be coupled straight to an own output; put a component between them") \
  X(SelfCoupling, Error, "in classic DEVS `{}` cannot be coupled to itself; put a component between, or use `semantics parallel;`") \
  X(DuplicateCoupling, Error, "`{}` is coupled to `{}` twice") \
  X(BadSelect, Error, "{}") \
  X(Evaluation, Error, "{}") \
  X(SilentRestart, Warning, "a path through this handler changes nothing, yet restarts the lifetime; write `keep;`, or `restart;` if that is meant") \
  X(ElapsedCountedTwice, Warning, "`elapsed` is added here on a path that keeps, so the same time is added again at the next event") \
  X(Uncoupled, Warning, "`{}` has ports, but nothing is coupled to it")
// clang-format on
