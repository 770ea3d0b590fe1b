// Records the messages and transitions of the watched components. Each form of file is a subclass.
#pragma once

#include <unordered_map>

#include "runtime/data/output_file.h"
#include "runtime/host/engine.h"
#include "runtime/host/run_options.h"

namespace devs {

// The path of a component, against `*` for any text and `?` for any character. Brackets are only themselves.
class Glob {
 public:
  explicit Glob(const std::string& text);

  bool matches(const char* path) const;

 private:
  std::string pattern_;
};

class Trace {
 public:
  Trace(const RunOptions& options, const ModelInfo& model);
  virtual ~Trace() = default;

  Tracer tracer();
  OutputFile& file() { return file_; }

  // Once the components are made: throws InputError if a --watch has matched none, and no more can come.
  void check_watches() const;
  // At the end of the run.
  void warn_of_idle_watches() const;

  // Whether it writes a list or map whole. If not, a long queue costs no more at each event than a short one.
  virtual bool shows_all_items() const { return false; }
  // Whether it wants the waits of processes, and these two calls, in which it may peek at reports.
  virtual bool looks_inside() const { return false; }
  virtual void pass_time_to(Simulation&, Time) {}
  virtual void take_last_look(Simulation&, Time) {}

  virtual void finish(Time end) = 0;

 protected:
  const ModelInfo& model() const { return model_; }

  // Components are numbered from 0 as they are added. Only the elements of dynamic arrays come after the first
  // step, and one that has the path of an earlier one takes its number.
  virtual void add(const ComponentInfo& component) = 0;
  // After add(), and for each later component that takes the same number.
  virtual void meet(std::size_t, const ComponentInfo&) {}
  virtual void wait(Word, const WaitInfo&) {}
  virtual void message(std::size_t component, Time time, bool output, Message message) = 0;
  virtual void transition(std::size_t component, Time time, Transition kind, const Word* state, Time next) = 0;

 private:
  struct Watch {
    std::string text;
    Glob glob;
    bool matched = false;

    std::string complaint() const;
  };

  std::int32_t watch(const ComponentInfo& component);

  const ModelInfo& model_;
  OutputFile file_;
  std::vector<Watch> watches_;
  std::int32_t count_ = 0;
  std::unordered_map<std::string, std::int32_t> numbers_;  // by path, if the network can change
};

// Null without --trace. Throws InputError.
std::unique_ptr<Trace> open_trace(const RunOptions& options, const ModelInfo& model);

std::unique_ptr<Trace> open_csv_trace(const RunOptions& options, const ModelInfo& model);
std::unique_ptr<Trace> open_vcd_trace(const RunOptions& options, const ModelInfo& model);
std::unique_ptr<Trace> open_html_trace(const RunOptions& options, const ModelInfo& model);

// A lasting copy of what a tracer is told about a component.
struct TracedComponent {
  explicit TracedComponent(const ComponentInfo& info);

  const PortInfo& port(bool output, Message message) const { return (output ? outputs : inputs)[message.port]; }

  // The state variables as one JSON object.
  std::string state_json(const Word* words, Int decimals) const;

  std::string path;
  std::vector<FieldInfo> state;
  std::vector<PortInfo> inputs;
  std::vector<PortInfo> outputs;
};

const char* name_of(Transition kind);

}  // namespace devs
