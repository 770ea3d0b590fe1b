#include "compiler/syntax/advice.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace devsc {
namespace {

struct Habit {
  const char* pattern;
  const char* advice;  // {0} and {1} are the pattern's first two groups
  std::optional<Within> within = {};
};

#define NAME "[[:alpha:]_][[:alnum:]_]*"
#define TYPE "(bool|int|real|time|string|float|double|[A-Z][[:alnum:]_]*)"

// The first that matches is given.
// clang-format off
constexpr Habit habits[] = {
    // Numbers and operators
    {" \\. @ [0-9]| [0-9][0-9_]* \\. (# )?@", "a real has digits on both sides of its point"},
    {" ([0-9][0-9_.]*) @ (fs|ps|ns|us|ms|s|min|h|d|w) ", "a unit follows its number without a space: write `{0}{1}`"},
    {"\\+ @ \\+ |@ \\+ \\+ |- - @ [;)]", "there is no `++` or `--`; write `+= 1` or `-= 1`"},
    {"@ (and|or) | not @", "the logical operators are `&&`, `||` and `!`"},
    {"\\[ @ \\.\\. | \\.\\. @ \\] ", "a slice names both its ends, as in `xs[0..n]` or `xs[n..xs.len()]`"},
    {"@ \\.\\. ", "a range stands only in a `for`, a comprehension, a slice or a component array"},

    // Statements
    {"^. for (@ \\(|" NAME " @)", "a loop is written `for i in 0..n {{ }}`, or `for x in xs {{ }}`"},
    {"^. emit (" NAME ") (\\[ .* \\] )?@ [^}]", "the value stands in parentheses, as in `emit {0}(value);`"},
    {"^. (external|internal|output|confluent|state|report) @", "a `}}` may be missing before `{0}`", Within::Code},
    {"^\\} @ ;", "no `;` follows a closing brace"},

    // Processes
    {" start @ (" NAME ") ;", "a process is started as a function is called: write `start {0}()`"},
    {"^. process (" NAME ") @ \\{", "a process has parameters as a function does: write `process {0}() {{ }}`", Within::Atomic},
    {"^. process " NAME " \\(.* @ -> ", "a process has no result; it can write to state, or `emit`"},
    {"^. (@ process|process @) " NAME " \\(", "a process is declared among the members of an `atomic` model"},
    {"^\\} (@ )?(catch|finally) ", "a `try` has the arms `after time {{ }}` and `when condition {{ }}`; `defer {{ }}` cleans up", Within::Code},

    // Members
    {"^. ta @", "a lifetime is written `ta = 1s;`, or `ta {{ return 1s; }}`", Within::Atomic},
    {"^. @ var ", "a model's variables are declared with `state`", Within::Atomic},
    {"^. @ (component|select|" NAME " (\\.|->)) ", "components and couplings belong in a `coupled` model", Within::Atomic},
    {"^. ((state|ta|init|output|internal|external|confluent) @|@ (fn|var) )",
     "a coupled model has no state, functions or transitions; only an `atomic` model does", Within::Coupled},
    {"^. report state @", "a coupled model has no state; only an `atomic` model does", Within::Coupled},
    {"^. select @", "move `select` out of the `if` or `for`; it passes over components that do not exist", Within::Structure},
    {"^. (in|out|report|invariant|accepting|property) @", "move `{0}` out of the `if` or `for`", Within::Structure},
    {"^. " NAME " : [^(]*@ , ", "each field ends with `;`, as in `struct Job {{ id: int; size: real; }}`", Within::Struct},

    // Types in the wrong place
    {" enum (" NAME ") @ ", "an enum's members stand in braces: `enum {0} {{ a, b }}`"},
    {"^. external .*\\( (" NAME ") @ :", "the port's declaration gives the type; write only `({0})`"},
    {"\\( (" NAME ") @ : .* ->", "the port's declaration gives the type; write only `({0})`"},
    {" fn \\( (" NAME " , )*" NAME " @ :", "the parameters of `fn(...) =>` are written without types"},
    {"^. " TYPE " @ (" NAME ") [=;]", "a type follows its name: write `var {1}: {0}`", Within::Code},
    {"^. @ " TYPE " (" NAME ") [=;]", "a type follows its name: write `state {1}: {0}`", Within::Atomic},
    {"^. " TYPE " @ (" NAME ") [=;]", "a type follows its name: write `const {1}: {0}`", Within::Coupled},
    {"^. @ " TYPE " (" NAME ") [=;]", "a type follows its name: write `const {1}: {0}`", Within::File},
    {" " TYPE " @ (" NAME ") [=;,)]", "a type follows its name: write `{1}: {0}`"},
    {"(^.|[(,=]|return) " NAME " < ([[:alnum:]_ ,.<>]* > \\( @ \\)|[[:alnum:]_ .<>]*@ , [[:alnum:]_ ,.<>]* > \\()",
     "type arguments are not written in a call; they follow from the arguments, or from a written type: `let x: int = f();`"},

    // Calls
    {"\\( ([^][]* , )?(" NAME ") @ : ", "an argument is named with `=`: write `{1} = ...`"},
    {" (" NAME ") @ \\{ (" NAME ") : ", "a struct's value is written `{0}({1} = ...)`"},
    {" (if|while|assert|invariant|accepting|return|=|\\() (.* )?(" NAME "|[0-9][^ ]*|\\]|\\)) @ = ", "to compare, write `==`"},
};
// clang-format on

#undef NAME
#undef TYPE

}  // namespace

std::optional<std::string> advice_for(const std::string& statement, Within within) {
  for (const Habit& habit : habits) {
    llvm::SmallVector<llvm::StringRef> groups;
    if (habit.within.value_or(within) != within || !llvm::Regex(habit.pattern).match(statement, &groups)) continue;
    groups.resize(3);
    return fmt::format(fmt::runtime(habit.advice), groups[1].str(), groups[2].str());
  }
  return {};
}

}  // namespace devsc
