#include "compiler/driver/commands.h"

#include <iostream>

#include "compiler/driver/main.h"
#include "runtime/data/input_error.h"
#include "runtime/data/signals.h"
#include "runtime/data/standard_streams.h"
#include "runtime/host/big_stack.h"
#include "runtime/host/run_options.h"

namespace devsc {

using devs::ExitStatus;

Commands::Commands() : app_("Compiles, runs and verifies discrete-event models in the DEVS formalism.", "devsc") {
  app_.set_version_flag("--version", "devsc " DEVSC_VERSION);
  app_.require_subcommand(0, 1);
  add_run_command(*this);
  add_build_command(*this);
  add_inspect_commands(*this);
  add_explore_commands(*this);
  add_editor_commands(*this);
}

CLI::App& Commands::add_bare(const std::string& name, const std::string& description, Action action) {
  CLI::App& command = *app_.add_subcommand(name, description);
  actions_[&command] = std::move(action);
  return command;
}

CLI::App& Commands::add(const std::string& name, const std::string& description, Action action) {
  CLI::App& command = add_bare(name, description, std::move(action));
  command.add_option("MODEL", model_.path, "The .devs file")->required()->type_name("");
  const auto option = [&](const char* flag, auto& value, const char* type, const char* help) {
    return command.add_option(flag, value, help)->type_name(type)->group("Model options")->allow_extra_args(false);
  };
  option("--model", model_.model, "NAME", "The root model, if the file has several");
  option("--set", model_.settings, "NAME=VALUE", "A root parameter: a constant expression, or @FILE");
  option("--property", model_.properties, "'NAME: ...'", "One more property of the root; may be repeated");
  option("--semantics", model_.semantics, "", "In place of the file's own")
      ->check(CLI::IsMember({"classic", "parallel"}));
  devs::add_epoch_option(command, model_.epoch)->group("Model options");
  option("-I", model_.import_folders, "DIR", "Another folder in which to look for imports");
  option("--link", model_.links, "FILE", "C source, an object or a library with the model's `extern` functions");
  option("-O", model_.optimisation, "", "How hard to optimise; the default is 2, but a short run may do without")
      ->check(CLI::IsMember({0, 1, 2, 3}))
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  option("--cpu", model_.cpu, "native|NAME",
         "The CPU to compile for; `run` defaults to this one, `build` to a portable baseline");
  return command;
}

ExitStatus Commands::run(int argc, char** argv) {
  for (CLI::App* command : app_.get_subcommands(nullptr)) devs::refuse_options_as_values(*command);
  try {
    app_.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app_.exit(request);
    return ExitStatus::Done;
  } catch (const CLI::ParseError& error) {
    if (app_.get_subcommands().empty() && argc > 1 && argv[1][0] != '-')
      throw devs::InputError(fmt::format("there is no command `{}`\nRun with --help to see the commands.", argv[1]));
    throw devs::InputError(fmt::format("{}\nRun with --help to see the commands and their options.", error.what()));
  }
  if (app_.get_subcommands().empty()) {
    std::cerr << app_.help();
    return ExitStatus::BadInput;
  }
  ExitStatus status = ExitStatus::Done;
  devs::on_big_stack([&] { status = actions_.at(app_.get_subcommands().front())(model_); });
  return status;
}

int run_command_line(int argc, char** argv) {
  try {
    devs::reserve_standard_streams();
    devs::handle_signals();
    const ExitStatus status = Commands().run(argc, argv);
    if (!std::cout.flush()) throw devs::InputError("cannot write to standard output");
    return static_cast<int>(status);
  } catch (const CompilationFailed& failed) {
    return static_cast<int>(failed.status);
  } catch (const devs::InputError& error) {
    std::cerr << error.what() << "\n";
    return static_cast<int>(ExitStatus::BadInput);
  } catch (const devs::Interrupted&) {
    return static_cast<int>(ExitStatus::Interrupted);
  } catch (const std::bad_alloc&) {
    std::cerr << "error: out of memory: the model is too large to compile on this machine\n";
    return static_cast<int>(ExitStatus::CompileError);
  } catch (const std::exception& bug) {
    std::cerr << devs::bug_message(bug);
    return static_cast<int>(ExitStatus::Bug);
  }
}

}  // namespace devsc
