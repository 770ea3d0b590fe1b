#include "compiler/explore/accept/single_path.h"

#include <filesystem>

#include "compiler/explore/accept/events.h"
#include "compiler/explore/accept/explain.h"
#include "compiler/explore/wording.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/wire.h"

namespace devsc::explore {
namespace {

using devs::Status;

// Up to here the search is about as fast, and it stops sooner at an endless loop.
constexpr std::size_t most_searched_at_once = 32;
constexpr std::size_t most_steps_previewed = 50'000;

bool can_go_several_ways(const Network& network) {
  bool chooses = std::ranges::any_of(network.selections, [](const auto& each) { return each.second.any; });
  for (const Function& function : network.program->functions) {
    walk(function.body, [&](const Node& node) {
      chooses = chooses || node.op == Op::Between || node.op == Op::ChooseFrom ||
                (node.op == Op::Primitive && node.primitive() == Primitive::Choose);
    });
  }
  return chooses;
}

bool suits(const Network& network, const AcceptOptions& options) {
  const auto can_be_read_twice = [](const std::string& path) {
    std::error_code error;
    return path != "-" && std::filesystem::is_regular_file(path, error);
  };
  const auto has_dynamic_array = [](const Model& model) {
    return std::ranges::any_of(model.components, &Component::dynamic);
  };
  return network.atomic_count > most_searched_at_once && !options.repeat_from &&
         std::ranges::all_of(options.segments, can_be_read_twice) &&
         std::ranges::none_of(network.program->models, has_dynamic_array) &&
         std::ranges::none_of(network.program->externs, &Extern::is_impure);
}

class Runner {
 public:
  Runner(const Network& network, const AcceptOptions& options)
      : network_(network), options_(options), is_only_path_(!can_go_several_ways(network)) {
    devs::RunSetup setup;
    setup.seed = options.run.seed;
    setup.replication = options.run.replication;
    setup.observer = {this, on_output, [](void*, const char*) {}};
    run_ = options.engine->create(setup);
    status_ = run_->start();
  }

  std::optional<Verdict> decide() {
    EventReader events(network_, options_.segments, options_.until.value_or(time_inf));
    while (const std::optional<Event> event = events.next()) {
      if (!pass(*event)) return reject(*event);
      time_ = event->time;
    }
    const Event end{options_.until.value_or(time_)};
    if (!pass(end)) return reject(end);
    if (!owed_.empty() || !options_.is_accepting(*run_)) return std::nullopt;
    return Verdict{devs::ExitStatus::Done, "accepted\n"};
  }

 private:
  static void on_output(void* context, Time time, devs::Message message) {
    auto& self = *static_cast<Runner*>(context);
    const Type type = self.network_.port({root_instance, true, message.port}).type;
    self.owed_.push_back({message.port, message.index, decode(type, message.value)});
    self.owed_at_ = time;
  }

  bool has_failed() const { return status_ > Status::Stopped; }
  bool is_due_by(Time limit) { return !has_failed() && run_->next_step() <= std::min(limit, time_inf - 1); }
  void step() { status_ = run_->advance(run_->next_step(), 1); }

  // Until some output is owed, at most.
  void run_until(Time limit) {
    while (owed_.empty() && is_due_by(limit)) step();
  }

  bool pass(const Event& event) {
    const bool is_output = event.kind == EventKind::Output;
    run_until(is_output ? event.time : event.time - 1);
    if (has_failed()) return false;
    if (event.kind == EventKind::Null) return owed_.empty() || owed_at_ == event.time;
    if (!is_output) return send(event);
    if (owed_.empty() || owed_at_ != event.time || !shows(network_, owed_.front(), event.messages[0])) return false;
    owed_.pop_front();
    return true;
  }

  bool send(const Event& event) {
    if (!network_.program->parallel && owed_.empty() && is_due_by(event.time)) {
      is_only_path_ = false;  // the input might also go before those steps
      run_until(event.time);
    }
    if (!owed_.empty() || status_ >= Status::Stopped) return false;
    for (const PortValue& input : event.messages) {
      const std::vector<Word> words = encode(network_.port({root_instance, false, input.port}).type, input.value);
      status_ = run_->input(event.time, {input.port, input.index, words.data()});
    }
    if (network_.program->parallel) step();
    return !has_failed();
  }

  std::optional<Verdict> reject(const Event& event) {
    if (!is_only_path_) return std::nullopt;
    for (std::size_t steps = 0; steps < most_steps_previewed && owed_.empty() && is_due_by(time_inf); ++steps) step();
    if (has_failed()) return std::nullopt;
    std::vector<std::string> lines;
    if (owed_.empty()) {
      lines.emplace_back(status_ == Status::Stopped ? silence_after_stop
                         : is_due_by(time_inf)      ? long_silence
                                                    : silence_until_input);
    } else {
      const std::string at = time_text(network_, owed_at_);
      lines.push_back("output " + list_of(network_, true, Bag(owed_.begin(), owed_.end())) + " at " + at);
      if (owed_at_ < event.time) lines.push_back("no silence past " + at);
    }
    return Verdict{devs::ExitStatus::Refuted, "rejected: " + unexplained(network_, event, 0, time_, lines)};
  }

  const Network& network_;
  const AcceptOptions& options_;
  bool is_only_path_;
  std::unique_ptr<devs::Simulation> run_;
  Status status_;
  Time time_ = 0;               // of the last row that it has shown
  std::deque<PortValue> owed_;  // the outputs of the last step that no row has shown yet
  Time owed_at_ = 0;
};

}  // namespace

std::optional<Verdict> follow_single_path(const Network& network, const AcceptOptions& options) {
  return suits(network, options) ? Runner(network, options).decide() : std::nullopt;
}

}  // namespace devsc::explore
