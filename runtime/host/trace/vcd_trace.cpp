// A trace as a value change dump (IEEE 1364), with GTKWave's `string` variables for enums and strings.
#include <algorithm>
#include <array>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <cstdio>
#include <cstring>

#include "runtime/data/input_error.h"
#include "runtime/data/segment_writer.h"
#include "runtime/data/value_text.h"
#include "runtime/host/leaves.h"
#include "runtime/host/trace/trace.h"

namespace devs {
namespace {

std::string timescale(Int decimals) {
  static constexpr const char* units[] = {"s", "ms", "us", "ns", "ps", "fs"};
  const Int unit = (decimals + 2) / 3;
  return std::to_string(ticks_per_second(3 * unit - decimals)) + " " + units[unit];
}

// A variable's code is a number written in printable characters. `$` is left out, so none can be a keyword.
std::string code_of(std::size_t variable) {
  constexpr char first = '%';
  constexpr std::size_t base = '~' - first + 1;
  std::string code;
  do {
    code += static_cast<char>(first + variable % base);
    variable /= base;
  } while (variable > 0);
  return code;
}

const char* type_and_size(Kind kind) {
  switch (kind) {
    case Kind::Bool: return "wire 1";
    case Kind::Real:
    case Kind::Time: return "real 64";
    case Kind::Enum:
    case Kind::String:
    case Kind::Struct: return "string 1";
    case Kind::Int:
    case Kind::List:
    case Kind::Map: break;
  }
  return "integer 64";
}

// White space ends a value, so it is written as an octal escape.
std::string escaped(std::string_view text) {
  std::string result;
  for (const unsigned char byte : text) {
    char piece[8];
    std::snprintf(piece, sizeof piece, byte > ' ' && byte <= '~' && byte != '\\' ? "%c" : "\\%03o", byte);
    result += piece;
  }
  return result;
}

// What stands before the variable's code in a value change. A list or map shows its length, and `none` as unknown.
std::string change_of(const TypeInfo& type, const Word* words, Int decimals) {
  const Word* held = held_value(type, words);
  switch (without_option(type).kind) {
    case Kind::Bool: return held == nullptr ? "x" : *held != 0 ? "1" : "0";
    case Kind::Real:
    case Kind::Time: return held == nullptr ? "rnan " : "r" + value_text(&type, words, Style::Cell, decimals) + " ";
    case Kind::Enum:
    case Kind::String:
    case Kind::Struct: return "s" + escaped(value_text(&type, words, Style::Str, decimals)) + " ";
    case Kind::Int:
    case Kind::List:
    case Kind::Map: break;
  }
  if (held == nullptr) return "bx ";
  const Word number = is_container(without_option(type).kind) ? true_length(*held) : *held;
  char bits[64];
  return "b" + std::string(bits, std::to_chars(bits, std::end(bits), number, 2).ptr) + " ";
}

class VcdTrace : public Trace {
 public:
  VcdTrace(const RunOptions& options, const ModelInfo& model) : Trace(options, model) {
    file().write("$timescale " + timescale(model.decimals) + " $end\n$scope module " + model.name + " $end\n");
    if (model.changes == 0) return;
    held_changes_.reset(std::tmpfile());
    if (!held_changes_) fail_to_hold_changes();
  }

  void finish(Time end) override {
    move_to(end);
    if (!held_changes_) return;
    end_definitions();
    if (std::ferror(held_changes_.get()) != 0 || std::fseek(held_changes_.get(), 0, SEEK_SET) != 0)
      fail_to_hold_changes();
    std::array<char, BUFSIZ> block{};
    while (std::feof(held_changes_.get()) == 0) {
      file().write({block.data(), std::fread(block.data(), 1, block.size(), held_changes_.get())});
      if (std::ferror(held_changes_.get()) != 0) fail_to_hold_changes();
    }
  }

 private:
  struct DumpedVariable {
    const TypeInfo* type;  // null for the event of a port
    std::string latest;
  };

  // Each element of a port array has `stride` variables: its event, then its value's leaves.
  struct PortVariables {
    std::size_t first;
    std::size_t stride;
  };

  struct ComponentVariables {
    std::size_t first_state;
    std::size_t end_of_state;
    std::vector<PortVariables> inputs;
    std::vector<PortVariables> outputs;
  };

  void add(const ComponentInfo& component) override {
    std::vector<std::string> scopes;
    if (!component.root) boost::split(scopes, std::string_view(component.path), boost::is_any_of("."));
    enter(scopes);
    const std::size_t first_state = variables_.size();
    for (const FieldInfo& field : component.state) declare_leaves(field.name, *field.type);
    components_.push_back(
        {first_state, variables_.size(), declare_ports(component.inputs), declare_ports(component.outputs)});
  }

  void message(std::size_t id, Time time, bool output, Message message) override {
    const PortVariables port = (output ? components_[id].outputs : components_[id].inputs)[message.port];
    const std::size_t event = port.first + message.index * port.stride;
    move_to(time);
    write_changes("1" + code_of(event) + "\n" + changes(event + 1, event + port.stride, message.value));
  }

  void transition(std::size_t id, Time time, Transition kind, const Word* state, Time) override {
    const std::string text = changes(components_[id].first_state, components_[id].end_of_state, state);
    if (kind == Transition::Initial && !now_) {
      initial_values_ += text;
    } else if (!text.empty()) {
      move_to(time);
      write_changes(text);
    }
  }

  // Components come depth first, so a scope that is left is entered again only for an element that is made later.
  void enter(const std::vector<std::string>& scopes) {
    const std::size_t shared = std::ranges::mismatch(scopes_, scopes).in1 - scopes_.begin();
    for (std::size_t depth = shared; depth < scopes_.size(); ++depth) file().write("$upscope $end\n");
    for (std::size_t depth = shared; depth < scopes.size(); ++depth)
      file().write("$scope module " + scopes[depth] + " $end\n");
    scopes_ = scopes;
  }

  void declare(const std::string& name, const TypeInfo* type) {
    file().write(std::string("$var ") + (type == nullptr ? "event 1" : type_and_size(without_option(*type).kind)) +
                 " " + code_of(variables_.size()) + " " + name + " $end\n");
    variables_.push_back({type, ""});
  }

  void declare_leaves(const std::string& whole, const TypeInfo& whole_type) {
    for_each_leaf(whole, whole_type, [this](const std::string& name, const TypeInfo& type) {
      declare(is_container(without_option(type).kind) ? name + ".len" : name, &type);
    });
  }

  std::vector<PortVariables> declare_ports(Span<PortInfo> ports) {
    std::vector<PortVariables> declared;
    for (const PortInfo& port : ports) {
      declared.push_back({variables_.size(), 0});
      for (Int index = 0; index < (port.length < 0 ? 1 : port.length); ++index) {
        const std::size_t event = variables_.size();
        file().write("$scope begin " + port_text(port, index) + " $end\n");
        declare("message", nullptr);
        if (port.type != nullptr) declare_leaves("value", *port.type);
        file().write("$upscope $end\n");
        declared.back().stride = variables_.size() - event;
      }
    }
    return declared;
  }

  std::string changes(std::size_t first, std::size_t end, const Word* words) {
    std::string text;
    for (std::size_t index = first; index < end; ++index) {
      DumpedVariable& variable = variables_[index];
      std::string change = change_of(*variable.type, words, model().decimals);
      words = skip_value(variable.type, words);
      if (change == variable.latest) continue;
      text.append(change).append(code_of(index)).append("\n");
      variable.latest = std::move(change);
    }
    return text;
  }

  [[noreturn]] static void fail_to_hold_changes() {
    throw InputError(std::string("--trace: cannot keep the changes in a temporary file: ") + std::strerror(errno));
  }

  void write_changes(const std::string& text) {
    if (!held_changes_) return file().write(text);
    std::fwrite(text.data(), 1, text.size(), held_changes_.get());
  }

  void end_definitions() {
    enter({});
    file().write("$upscope $end\n$enddefinitions $end\n");
  }

  void move_to(Time time) {
    if (!now_) {
      if (!held_changes_) end_definitions();
      write_changes("#0\n$dumpvars\n" + std::exchange(initial_values_, {}) + "$end\n");
      now_ = 0;
    }
    if (time <= *now_) return;
    write_changes("#" + std::to_string(time) + "\n");
    now_ = time;
  }

  std::vector<std::string> scopes_;
  std::vector<DumpedVariable> variables_;
  std::vector<ComponentVariables> components_;
  std::string initial_values_;
  std::optional<Time> now_;  // nothing until the first change
  // All variables must be defined before the first change, and a network that changes knows them only at the end.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> held_changes_{nullptr, &std::fclose};
};

}  // namespace

std::unique_ptr<Trace> open_vcd_trace(const RunOptions& options, const ModelInfo& model) {
  return std::make_unique<VcdTrace>(options, model);
}

}  // namespace devs
