// devsc check, dump and graph
#include <iostream>

#include "compiler/check/modules.h"
#include "compiler/codegen/codegen.h"
#include "compiler/driver/commands.h"
#include "compiler/ir/print.h"
#include "compiler/syntax/parse.h"

namespace devsc {
namespace {

using devs::ExitStatus;

ExitStatus check_model(const ModelOptions& model) {
  CheckOptions options = model.for_checking();
  options.needs_root = false;
  const Compilation compiled(options);
  if (compiled.program().root) compiled.closure();
  return ExitStatus::Done;
}

ExitStatus dump(const ModelOptions& model, const std::string& stage) {
  if (stage == "ast") {
    Sources sources;
    run_stage(sources, Compilation::Warnings::Show, [&](Diagnostics& diagnostics) {
      std::cout << ast::to_text(parse_file(read_source(model.path, diagnostics), diagnostics));
    });
    return ExitStatus::Done;
  }
  const Compilation compiled(model.for_checking());
  if (stage == "ir") {
    print(compiled.program(), std::cout);
    return ExitStatus::Done;
  }
  const Closure closure = compiled.closure();
  if (stage == "closure") {
    print(closure, std::cout);
    std::cout << describe_plan(closure);
  } else {
    std::cout << generate(closure, {model.optimisation, model.cpu}, "devs_model",
                          stage == "llvm" ? CodeForm::Llvm : CodeForm::Assembly);
  }
  return ExitStatus::Done;
}

}  // namespace

void add_inspect_commands(Commands& commands) {
  commands.add("check", "Report every compile error, and generate no code", check_model);

  const auto stage = std::make_shared<std::string>();
  commands
      .add("dump", "Show a stage of the compiler", [stage](const ModelOptions& model) { return dump(model, *stage); })
      .add_option("STAGE", *stage, "The stage")
      ->required()
      ->type_name("")
      ->check(CLI::IsMember({"ast", "ir", "closure", "llvm", "asm"}));
}

}  // namespace devsc
