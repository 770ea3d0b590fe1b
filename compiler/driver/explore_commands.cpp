// devsc accept and devsc verify
#include <fmt/format.h>

#include <charconv>

#include "compiler/driver/commands.h"
#include "compiler/driver/verify_command.h"
#include "compiler/explore/accept.h"
#include "compiler/explore/budget.h"
#include "compiler/interpret/interpret.h"
#include "runtime/data/cell.h"
#include "runtime/data/input_error.h"

namespace devsc {
namespace {

// CLI11's own conversion would read 010 as octal, and -1 as the largest number.
void add_number(CLI::App& app, const std::string& name, auto& value, Word least, const std::string& help) {
  const auto read = [name, least, &value](const std::string& text) {
    Word number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least) {
      throw CLI::ValidationError(name, fmt::format("expected a whole number, {} or more, but found `{}`", least, text));
    }
    value = number;
  };
  app.add_option_function<std::string>(name, read, help)->type_name("N");
}

void add_text(CLI::App& app, const std::string& name, auto& value, const char* shape, const std::string& help) {
  const auto read = [name, &value](const std::string& text) {
    if (text.empty()) throw CLI::ValidationError(name, "its value is empty");
    value = text;
  };
  app.add_option_function<std::string>(name, read, help)->type_name(shape);
}

struct AcceptCommand {
  explore::AcceptOptions options;
  std::optional<std::string> until, repeat_from;  // their ticks depend on the model's resolution

  devs::ExitStatus run(const ModelOptions& model) {
    const Compilation compilation(model.for_running(), Compilation::Consumer::Explorer);
    const auto finite_time = [&](const std::string& flag, const std::string& text) {
      const Time time = devs::parse_time_option(flag, text, compilation.program().decimals);
      if (time != time_inf) return time;
      throw devs::InputError(flag + " must be finite; an unending segment repeats its rows from some time on");
    };
    if (until) options.until = finite_time("--until", *until);
    if (repeat_from) options.repeat_from = finite_time("--repeat-from", *repeat_from);
    options.engine = reference_engine({std::shared_ptr<void>(), &compilation.network()});
    options.is_accepting = is_accepting;
    return explore::accept(compilation.network(), options);
  }
};

void add_accept_command(Commands& commands) {
  const auto command = std::make_shared<AcceptCommand>();
  CLI::App& app = commands.add("accept", "Decide whether a segment of events is a behaviour of a model",
                               std::bind_front(&AcceptCommand::run, command));
  app.add_option("SEGMENT", command->options.segments, "CSV files of events, one after another; - is standard input")
      ->required()
      ->type_name("");
  add_text(app, "--until", command->until, "T", "The end of the segment, in place of its last row's time");
  add_text(app, "--repeat-from", command->repeat_from, "T", "The rows later than this time repeat for ever");
  add_number(app, "--seed", command->options.run.seed, 0, "Chance draws as in a run with this seed; the default is 0");
  add_number(app, "--replication", command->options.run.replication, 0,
             "And as in this run of an experiment; the default is 0");
  add_number(app, "--max-states", command->options.max_states, 1,
             fmt::format("Give up after this many states between two rows; the default is {}",
                         explore::SearchBudget::default_max_states));
}

// A comma in brackets is part of a component's path.
void add_names(const std::string& list, std::vector<std::string>& names) {
  names.emplace_back();
  bool in_brackets = false;
  for (const char letter : list) {
    if (letter == '[' || letter == ']') in_brackets = letter == '[';
    if (letter == ',' && !in_brackets) {
      names.emplace_back();
    } else if (letter != ' ' || !names.back().empty()) {
      names.back() += letter;
    }
  }
}

void add_verify_command(Commands& commands) {
  const auto command = std::make_shared<VerifyCommand>();
  explore::VerifyOptions* options = &command->options;
  CLI::App& app = commands.add("verify", "Check every behaviour of a model, over unbounded time",
                               std::bind_front(&VerifyCommand::run, command));
  const auto read_checks = [options](const std::vector<std::string>& lists) {
    for (const std::string& list : lists) add_names(list, options->names);
  };
  app.add_option_function<std::vector<std::string>>(
         "--check", read_checks,
         "Any of safety, zeno, deadlock, liveness, settles and the properties; the default is all but settles")
      ->type_name("A,B")
      ->allow_extra_args(false);
  app.add_flag("--all-ties", options->all_ties, "Treat every coupled model with no `select` list as `select any`");
  add_number(
      app, "--max-states", options->max_states, 1,
      fmt::format("Give up after this many states; the default is {}", explore::SearchBudget::default_max_states));
  add_text(app, "--witness", command->witness, "FILE.csv",
           "Write the root's events on the first failing path, or else on the first that reaches a goal");
  add_text(app, "--report", command->report, "FILE.json", "Write every verdict");
  devs::add_sweep_option(app, command->sweeps)->excludes("--witness");
}

}  // namespace

void add_explore_commands(Commands& commands) {
  add_accept_command(commands);
  add_verify_command(commands);
}

}  // namespace devsc
