// devsc check, dump and graph
#include <iostream>

#include "compiler/check/modules.h"
#include "compiler/codegen/codegen.h"
#include "compiler/driver/commands.h"
#include "compiler/driver/graph.h"
#include "compiler/driver/tools.h"
#include "compiler/ir/print.h"
#include "compiler/library/c_api.h"
#include "compiler/syntax/parse.h"
#include "runtime/data/input_error.h"

namespace devsc {
namespace {

using devs::ExitStatus;

ExitStatus check_model(const ModelOptions& model) {
  CompileOptions options = model.for_checking();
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
  CompileOptions options = model.for_checking();
  options.needs_root = stage != "externs";
  const Compilation compiled(options);
  if (stage == "externs") {
    std::cout << write_externs(compiled.program());
    return ExitStatus::Done;
  }
  if (stage == "ir") {
    print(compiled.program(), std::cout);
    return ExitStatus::Done;
  }
  const Closure closure = compiled.closure();
  if (stage == "closure") {
    print(closure, std::cout);
    std::cout << describe_plan(closure);
  } else {
    std::cout << generate(closure, {model.optimisation.value_or(default_optimisation), model.cpu}, "devs_model",
                          stage == "llvm" ? CodeForm::Llvm : CodeForm::Assembly);
  }
  return ExitStatus::Done;
}

struct GraphOptions {
  std::string output;
  bool flat = false;
};

ExitStatus graph(const ModelOptions& model, const GraphOptions& options) {
  const bool svg = options.output.ends_with(".svg");
  if (!svg && !options.output.ends_with(".dot") && options.output != "-") {
    throw devs::InputError("-o " + options.output + ": the name must end in .dot or .svg");
  }
  const Compilation compiled(model.for_checking());
  devs::check_distinct({{"-o", options.output}}, compiled.sources_read());
  devs::OutputFile file(options.output);
  const std::string dot = to_dot(compiled.closure(), options.flat);
  if (svg) {
    ScratchFiles scratch;
    file.write(output_of_tool({"dot", "-Tsvg", scratch.add("dot", dot)}, "install Graphviz, or write a .dot file"));
  } else {
    file.write(dot);
  }
  file.commit();
  return ExitStatus::Done;
}

}  // namespace

void add_inspect_commands(Commands& commands) {
  const auto drawing = std::make_shared<GraphOptions>();
  CLI::App& draw = commands.add("graph", "Draw the components and their couplings",
                                [drawing](const ModelOptions& model) { return graph(model, *drawing); });
  draw.add_option("-o", drawing->output, "The picture to write")->required()->type_name("FILE.dot|FILE.svg");
  draw.add_flag("--flat", drawing->flat, "Draw the closure: atomic components and their routes");

  commands.add("check", "Report every compile error, and generate no code", check_model);

  const auto stage = std::make_shared<std::string>();
  commands
      .add("dump", "Show a stage of the compiler", [stage](const ModelOptions& model) { return dump(model, *stage); })
      .add_option("STAGE", *stage, "The stage")
      ->required()
      ->type_name("")
      ->check(CLI::IsMember({"ast", "ir", "closure", "llvm", "asm", "externs"}));
}

}  // namespace devsc
