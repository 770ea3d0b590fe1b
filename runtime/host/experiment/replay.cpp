#include "runtime/host/experiment/replay.h"

#include <algorithm>
#include <cctype>

#include "runtime/data/limits.h"
#include "runtime/data/read_file.h"

namespace devs {
namespace {

// Those that name a file are among them so that a replay does not overwrite the experiment's.
constexpr std::string_view experiment_options[] = {
    "--replications", "--replication", "--sweep",    "--points",   "--precision", "--jobs",
    "--table",        "--plot",        "--report",   "--log",      "--every",     "--series",
    "--baseline",     "--minimise",    "--minimize", "--maximise", "--maximize",  "--subject-to"};

std::vector<std::string> own_command_line() {
  const std::string text = read_file("/proc/self/cmdline", limits::loaded_file_bytes);
  std::vector<std::string> words;
  for (std::size_t start = 0; start < text.size(); start += words.back().size() + 1) words.emplace_back(&text[start]);
  return words;
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_-+=.,/:@%").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

std::string replay_command(const std::vector<std::string>& words, const std::vector<Setting>& swept, Word replication) {
  std::string command = shell_word(words.front());
  for (std::size_t index = 1; index < words.size(); ++index) {
    const std::string& word = words[index];
    const std::string option = word.substr(0, word.find('='));
    if (option == "--keep-going") continue;
    const bool joined = option.size() < word.size();
    const std::string value = joined                     ? word.substr(option.size() + 1)
                              : index + 1 < words.size() ? words[index + 1]
                                                         : "";
    const bool overridden =
        option == "--set" && std::ranges::count(swept, value.substr(0, value.find('=')), &Setting::name) > 0;
    if (!overridden && std::ranges::count(experiment_options, option) == 0) {
      command += " " + shell_word(word);
    } else if (!joined) {
      ++index;
    }
  }
  for (const Setting& setting : swept) command += " --set " + shell_word(setting.name + "=" + setting.text);
  return command + " --replication " + std::to_string(replication);
}

std::string replay_of(const ExperimentDesign& design, Word run) {
  std::vector<Setting> swept;
  for (const Axis& axis : design.axes()) swept.push_back({axis.name, axis.at(design.point_of(run)).argument});
  return replay_command(own_command_line(), swept, design.replication_of(run));
}

}  // namespace devs
