#include "compiler/python/simulation.h"

#include <algorithm>
#include <charconv>
#include <chrono>

#include "runtime/data/messages.h"
#include "runtime/data/read_cell.h"
#include "runtime/data/value_text.h"
#include "runtime/host/parameters.h"

namespace devsc::python {
namespace {

using devs::InputError;
using devs::Status;
using devs::Time;
using devs::Word;

constexpr devs::TypeInfo time_info{.kind = devs::Kind::Time, .name = "time", .fields = {}};

// `lane[2]`
devs::Message find_input(const devs::ModelInfo& model, std::string_view spelled) {
  const std::string_view name = spelled.substr(0, spelled.find('['));
  const devs::PortInfo* port = std::ranges::find(model.inputs, name, &devs::PortInfo::name);
  if (port == model.inputs.end())
    throw InputError(devs::backticked(model.name) + " has no input " + devs::backticked(name) + "; it has " +
                     devs::names_of(model.inputs));
  devs::Message message{static_cast<std::uint32_t>(port - model.inputs.begin())};
  if (port->length < 0 && name == spelled) return message;
  const auto [end, error] = std::from_chars(std::min(name.end() + 1, spelled.end()), spelled.end(), message.index);
  if (error == std::errc() && std::string_view(end, spelled.end()) == "]" && message.index < port->length)
    return message;
  throw InputError(devs::backticked(name) +
                   (port->length < 0
                        ? " takes no index"
                        : " needs an index below " + std::to_string(port->length) + ", as in " + port->name + "[0]"));
}

}  // namespace

// Another thread may get to the same simulation while the lock is released.
class Simulation::Call {
 public:
  explicit Call(Simulation& simulation) : is_busy_(simulation.is_busy_) {
    if (is_busy_) throw InputError("this simulation is running on another thread; give each thread a clone");
    if (devs::run_status(simulation.run()) > Status::Stopped) simulation.settle();
    is_busy_ = true;
  }
  Call(const Call&) = delete;
  ~Call() { is_busy_ = false; }

 private:
  bool& is_busy_;
};

Simulation::Simulation(Model model, devs::RunSetup setup, PyObject* parameters) : model_(std::move(model)) {
  std::vector<std::vector<Word>> values(info_.parameters.size);
  std::vector<const Word*> pointers(values.size());
  for_each_item(parameters, [&](PyObject* key) {
    const std::string name(view_of(key));
    const std::size_t index = devs::find_parameter(info_, "params", name);
    try {
      from_python(info_.parameters[index].type, Object(PyObject_GetItem(parameters, key)).get(), base_, values[index]);
    } catch (const devs::BadValue& error) {
      throw InputError("the parameter " + devs::backticked(name) + ": " + error.what());
    }
    // Even an empty struct is not to be taken for a default.
    values[index].push_back(0);
    pointers[index] = values[index].data();
  });
  setup.parameters = pointers.data();
  setup.observer = observer();
  setup.read_cell = devs::read_cell;
  if (setup.resumed != nullptr) now_ = setup.resumed->occasion.time;
  if (setup.resumed != nullptr) input_ = setup.resumed->occasion.input;
  run_.reset(devs::create_run(*model_, setup));
  if (!run_) throw std::bad_alloc();
  {
    const Unlocked unlocked;
    devs::start_run(run_.get());
  }
  settle();
}

Simulation::Simulation(Simulation& original) : model_(original.model_), now_(original.now_), input_(original.input_) {
  const Call call(original);
  events_ = original.events_;
  run_.reset(devs::clone_run(original.run(), observer()));
  if (!run_) throw std::bad_alloc();
}

// These run without Python's lock, and may not throw.
devs::Observer Simulation::observer() {
  const auto output = [](void* context, Time time, devs::Message message) {
    auto& self = *static_cast<Simulation*>(context);
    const std::size_t before = self.events_.size();
    try {
      self.events_.insert(self.events_.end(), {static_cast<Word>(time), message.port, message.index});
      self.events_.insert(self.events_.end(), message.value,
                          devs::skip_value(self.info_.outputs[message.port].type, message.value));
    } catch (const std::bad_alloc&) {
      self.events_.resize(before);
      self.has_lost_events_ = true;
    }
  };
  return {this, output, [](void* context, const char* line) { static_cast<Simulation*>(context)->printed_ += line; }};
}

void Simulation::settle() {
  if (!printed_.empty()) PySys_FormatStderr("%U", Object::text(std::exchange(printed_, {})).get());
  now_ = std::max(now_, devs::run_progress(run()).now);
  if (has_lost_events_) throw std::bad_alloc();
  const Status status = devs::run_status(run());
  if (status > Status::Stopped) raise(status == Status::Failed ? "ModelError" : "InputError", devs::run_error(run()));
}

// A slice is short enough to answer Ctrl-C, and long enough that waiting for the lock does not count.
void Simulation::advance(Time limit) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds slice(50);
  constexpr Word least_budget = 64, most_budget = 1 << 14;
  for (Status status = Status::Paused; status == Status::Paused;) {
    {
      const Unlocked unlocked;
      status = devs::advance_run(run_.get(), limit, least_budget);
      const Clock::time_point end = status == Status::Paused ? Clock::now() + slice : Clock::time_point();
      for (Word budget = least_budget; status == Status::Paused && Clock::now() < end;
           budget = std::min(2 * budget, most_budget))
        status = devs::advance_run(run_.get(), limit, budget);
    }
    settle();
    if (status == Status::Paused) check(PyErr_CheckSignals());
  }
}

Time Simulation::time_from(PyObject* value, const char* role) const try {
  std::vector<Word> words;
  from_python(&time_info, value, base_, words);
  const auto time = static_cast<Time>(words[0]);
  // A float cannot tell every tick, so `now` may come back a little early.
  if (time >= now_ || seconds_of(time, info_.decimals) == now()) return std::max(time, now_);
  throw devs::BadValue(devs::time_text(time, info_.decimals) + "s is in the past: the time is " +
                       devs::time_text(now_, info_.decimals) + "s");
} catch (const devs::BadValue& error) {
  throw InputError(role + std::string(": ") + error.what());
}

void Simulation::send(std::string_view port, PyObject* value, PyObject* at) {
  const Call call(*this);
  devs::Message message = find_input(info_, port);
  const Time time = at == Py_None ? now_ : time_from(at, "send");
  if (time == devs::time_inf) throw InputError("send: an input needs a finite time");
  given_.clear();
  try {
    from_python(info_.inputs[message.port].type, value, base_, given_);
  } catch (const devs::BadValue& error) {
    throw InputError("port " + devs::backticked(port) + ": " + error.what());
  }
  message.value = given_.data();
  advance(info_.parallel != 0 ? time - 1 : time);
  devs::send_input(run_.get(), time, message);
  settle();
}

Object Simulation::run_until(PyObject* time) {
  const Call call(*this);
  const Time limit = time == Py_None ? std::max(info_.until, now_) : time_from(time, "until");
  advance(limit);
  if (devs::run_status(run()) == Status::Ok && limit != devs::time_inf) now_ = limit;
  return take_events();
}

Object Simulation::step() {
  const Call call(*this);
  {
    const Unlocked unlocked;
    devs::advance_run(run_.get(), devs::next_step_time(run_.get()), 1);
  }
  settle();
  return take_events();
}

double Simulation::next() {
  const Call call(*this);
  return seconds_of(devs::next_step_time(run_.get()), info_.decimals);
}

Object Simulation::take_events() {
  while (port_names_.size() < info_.outputs.size)
    port_names_.push_back(Object::text(info_.outputs[port_names_.size()].name));
  Object events(PyList_New(0));
  for (const Word *words = events_.data(), *end = words + events_.size(); words != end;) {
    const devs::PortInfo& port = info_.outputs[words[1]];
    const Object time(PyFloat_FromDouble(seconds_of(static_cast<Time>(words[0]), info_.decimals)));
    const Object name = port.length < 0 ? Object::sharing(port_names_[words[1]].get())
                                        : Object::text(port.name + ("[" + std::to_string(words[2]) + "]"));
    const Object value = to_python(port.type, words += 3, info_.decimals);
    check(PyList_Append(events.get(), Object(PyTuple_Pack(3, time.get(), name.get(), value.get())).get()));
  }
  events_.clear();
  return events;
}

Object Simulation::reports(bool all) {
  const Call call(*this);
  struct Report {
    std::string name;
    const devs::TypeInfo* type;
    std::vector<Word> value;
  };
  std::vector<Report> found;
  devs::compute_reports(
      run_.get(), now_, all,
      {&found, [](void* list, const char* name, const devs::TypeInfo* type, const Word* value) {
         static_cast<std::vector<Report>*>(list)->push_back({name, type, {value, devs::skip_value(type, value)}});
       }});
  settle();
  Object reports(PyDict_New());
  for (const Report& report : found) {
    const Word* words = report.value.data();
    check(
        PyDict_SetItemString(reports.get(), report.name.c_str(), to_python(report.type, words, info_.decimals).get()));
  }
  return reports;
}

Object Simulation::save() {
  const Call call(*this);
  const devs::Span<char> file = devs::save_run(run_.get(), {now_, input_});
  settle();
  return Object::bytes({file.data, file.size});
}

}  // namespace devsc::python
