// Writes the man page and bash's completion, from the commands' own options. It runs while devsc is built.
#include <fmt/format.h>

#include <fstream>
#include <regex>

#include "compiler/driver/commands.h"

namespace {

std::string roff(const std::string& text) {
  return "\\&" + std::regex_replace(std::regex_replace(text, std::regex("\\\\"), "\\e"), std::regex("-"), "\\-");
}

// `MODEL:{a,b}` is how CLI11 shows a choice.
std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t open = type.find('{');
  return open == std::string::npos ? std::vector<std::string>()
                                   : CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
}

std::vector<std::string> flags_of(const CLI::Option& option) {
  std::vector<std::string> flags;
  for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
  return flags;
}

std::string entry_of(const CLI::Option& option) {
  const std::vector<std::string> choices = choices_of(option);
  const std::string value = choices.empty() ? option.get_type_name() : fmt::to_string(fmt::join(choices, "|"));
  const std::string name =
      option.nonpositional() ? fmt::to_string(fmt::join(flags_of(option), ", ")) : option.get_name();
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(name),
                     option.get_expected_min() > 0 || !option.nonpositional() ? roff(value) : "",
                     roff(option.get_description()));
}

std::string man_page(const CLI::App& app) {
  std::string page =
      fmt::format(".TH DEVSC 1 \"\" \"devsc " DEVSC_VERSION
                  "\"\n.SH NAME\ndevsc \\- compile, run and verify discrete-event models\n"
                  ".SH SYNOPSIS\n.B devsc\n.I COMMAND\n.RI [ OPTION ...]\n.SH DESCRIPTION\n{}\n.SH COMMANDS\n",
                  roff(app.get_description()));
  std::string shared;
  for (const CLI::App* command : app.get_subcommands({})) {
    page += fmt::format(".SS devsc {}\n{}.\n", command->get_name(), roff(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      const std::string entry = option == command->get_help_ptr() ? "" : entry_of(*option);
      if (option->get_group() != "Model options") page += entry;
      if (option->get_group() == "Model options" && shared.find(entry) == std::string::npos) shared += entry;
    }
  }
  return page + ".SH MODEL OPTIONS\nEvery command that takes a MODEL has these.\n" + shared +
         ".SH EXIT STATUS\n0 done; 1 the model does not compile; 2 a bad command line or file; 3 the model failed; "
         "4 refuted; 5 undecided; 130 interrupted.\n.SH SEE ALSO\nThe manual, in\n.IR share/doc/devsc .\n";
}

// Where nothing is offered, bash falls back on the names of files.
std::string bash_completion(const CLI::App& app) {
  std::string names, by_value, by_command;
  for (const CLI::App* command : app.get_subcommands({})) {
    names += command->get_name() + " ";
    std::string flags;
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& flag : flags_of(*option)) {
        flags += flag + " ";
        if (!choices_of(*option).empty())
          by_value += fmt::format("    {}:{}:*) words='{}' ;;\n", command->get_name(), flag,
                                  fmt::join(choices_of(*option), " "));
      }
      if (!option->nonpositional() && !choices_of(*option).empty())
        by_value +=
            fmt::format("    {}:*.devs:*) words='{}' ;;\n", command->get_name(), fmt::join(choices_of(*option), " "));
    }
    by_command += fmt::format("    {}:*:-*) words='{}' ;;\n", command->get_name(), flags);
  }
  return fmt::format(
      "_devsc() {{\n  local words=\n  case ${{COMP_WORDS[1]}}:$3:$2 in\n{}{}  esac\n"
      "  ((COMP_CWORD > 1)) || words='{}--help --version'\n"
      "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}}\ncomplete -o default -F _devsc devsc\n",
      by_command, by_value, names);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const devsc::Commands commands;
  const bool has_page = static_cast<bool>(std::ofstream(argv[1]) << man_page(commands.app()) << std::flush);
  return has_page && std::ofstream(argv[2]) << bash_completion(commands.app()) << std::flush ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
