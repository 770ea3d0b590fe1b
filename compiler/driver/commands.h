// The commands of devsc. Each file adds its own to the command line, and gives what to do if it is the one chosen.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "compiler/driver/compilation.h"

namespace devsc {

class Commands {
 public:
  // It may throw CompilationFailed or devs::InputError, and runs on a big stack.
  using Action = std::function<devs::ExitStatus(const ModelOptions& model)>;

  Commands();

  // Adds a command that takes the model's file and the model options. Its own options go on what this returns, and
  // into an object that `action` keeps alive.
  CLI::App& add(const std::string& name, const std::string& description, Action action);

  // One that takes no model.
  CLI::App& add_bare(const std::string& name, const std::string& description, Action action);

  const CLI::App& app() const { return app_; }
  devs::ExitStatus run(int argc, char** argv);

 private:
  CLI::App app_;
  ModelOptions model_;
  std::map<const CLI::App*, Action> actions_;
};

void add_run_command(Commands& commands);
void add_build_command(Commands& commands);
void add_inspect_commands(Commands& commands);
void add_explore_commands(Commands& commands);
void add_editor_commands(Commands& commands);

}  // namespace devsc
