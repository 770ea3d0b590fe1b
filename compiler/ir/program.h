// A checked program: typed code, with one copy of each generic for each way it is used.
// An argument that is a function is a struct of the values it captures; its code is chosen by that struct's type.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "compiler/ir/code.h"
#include "compiler/support/diagnostics.h"
#include "runtime/kernel/incident.h"

namespace devsc {

// In the order in which a model's fields stand, and get their values.
enum class FieldKind { Parameter, Constant, Let, State };

struct Field {
  std::string name;
  Type type = nullptr;
  Location where;
  FieldKind kind = FieldKind::State;
  bool is_const = false;
  bool is_function = false;
  FunctionId initialiser = {};  // none for a parameter
  bool left_to_run = false;     // it takes too long to find while compiling, or depends on one that does
  bool is_model = false;        // its type is an empty struct with the name of the model that it stands for
};

struct Port {
  std::string name;
  Type type = nullptr;
  Location where;
  std::optional<std::uint32_t> length_field = {};  // for a port array
  FunctionId handler = {};                         // takes ([index in the array], [value])
};

struct Report {
  std::string name;
  Type type = nullptr;
  FunctionId function;
};

// `reachable goal`, or `trigger leadsto goal` and perhaps `within limit`.
struct Property {
  std::string name;
  Location where;
  FunctionId goal = {}, trigger = {}, limit = {};
};

// A `component` declaration.
struct Component {
  std::string name;
  Location where;
  std::vector<ModelId> models;  // several if a `match` or `?:` chooses
  std::uint32_t dimensions = 0;
  // Code names the first of the declarations that share a name, and means the one that has made something.
  std::optional<std::uint32_t> next_namesake = {};
  bool dynamic = false;
  FunctionId maker = {};  // of a dynamic array: takes an index, and makes that element as declared
};

struct PortRef {
  std::optional<std::uint32_t> component;  // the declaration; none for the model's own port
  std::uint32_t port = 0;
  ModelId model = {};  // whose port it is, if a component's
};

// One source and one target of a coupling as written, for one pair of the models that may stand there.
// The filter, the address, the lane and the translation all take ([value], captures...).
struct Coupling {
  enum Action {
    Send,
    New,  // the translation gives a struct of the arguments, if there are any
    Delete,
    Loop,  // a `for` over the dynamic array `target`: each message in it is sent once for each element
  };

  Location where;
  PortRef source;
  PortRef target;
  Type carried = nullptr;   // the source port's type
  Type captures = nullptr;  // a struct of the loop variables that the functions use; null if there are none
  FunctionId filter = {};
  FunctionId translation = {};
  bool plain = true;  // written without `if` or translation; it may still have a translation from int to real

  Action action = Send;
  std::vector<std::uint32_t> loops = {};  // those around it but its source's, the outermost first
  bool passes_over_sender = false;        // in classic DEVS, as its target is a loop's variable

  // The target's indices that are found for each message. If only its lane is, then a child's position in its array is
  // the last capture.
  std::vector<FunctionId> address = {};
  FunctionId lane = {};
  std::vector<PortRef> receivers = {};  // the target's port in each model that may be found there
  FunctionId maker = {};                // for New: takes (index, [arguments])

  // Whether where it leads is known only during the run.
  bool is_open() const { return action != Send || !address.empty() || lane; }
  bool computes() const { return filter || translation || is_open(); }
  bool captures_position() const { return lane && address.empty() && target.component; }
  // All but the maker.
  std::vector<FunctionId> functions() const;
};

enum class Confluence { InternalFirst, ExternalFirst, Block };

// What the engines must know of the fields that a model's processes were lowered to.
struct LoweredProcesses {
  std::uint32_t first_field = 0;
  std::uint32_t running = 0;  // the task that runs, or the zero task
  std::uint32_t origin = 0;   // an int: which of `starts` made that task
  std::uint32_t holding = 0;  // a bool: whether outputs are held
  std::vector<Location> starts = {};
  FunctionId deadlock_check = {};  // warns of the processes that wait for a Pool, if any can
  FunctionId reseed = {};          // mixes an int into the streams of all its processes, if any draws
};

struct Model {
  std::string name;
  Location where;
  bool atomic = true;
  ModelId id = {};  // a copy keeps that of its original
  std::vector<Field> fields = {};
  std::uint32_t parameter_count = 0;
  std::uint32_t first_state = 0;  // fields before it never change
  std::vector<Port> inputs = {};
  std::vector<Port> outputs = {};
  std::vector<FunctionId> assertions = {};
  std::vector<FunctionId> invariants = {};  // each returns whether it holds
  std::vector<FunctionId> accepting = {};
  std::vector<Report> reports = {};
  std::vector<Property> properties = {};  // for a run, compiler/monitor turns them into invariants and reports
  std::uint32_t monitor_fields = 0;       // the state that this takes, after the model's own

  // An atomic model's members. Those left out are none.
  FunctionId init = {}, ta = {}, output = {}, internal = {};
  FunctionId external = {};  // for a whole bag; if it is none, each input has a handler
  FunctionId confluent = {};
  Confluence confluence = Confluence::InternalFirst;

  // A model in process form has `init` and handlers, and gets `ta` and `output` from compiler/lower.
  bool process_form = false;
  std::vector<FunctionId> processes = {};
  std::optional<LoweredProcesses> lowered = {};

  // A coupled model's structure: `make` runs Shape and Make, and then `wire` runs Couple and Select.
  std::vector<Component> components = {};
  std::vector<Coupling> couplings = {};
  FunctionId make = {}, wire = {};

  std::uint32_t state_count() const { return fields.size() - first_state; }
  // The fields that were written in the source come first.
  std::uint32_t visible_fields() const { return (lowered ? lowered->first_field : fields.size()) - monitor_fields; }

  // The functions that run while a component is made, and those that run later. Neither has what they call or start.
  std::vector<FunctionId> making_functions() const;
  std::vector<FunctionId> running_functions() const;
};

struct Constant {
  std::string name;
  Type type = nullptr;
  FunctionId initialiser;
  Value value = {};  // set by elaboration
};

struct StructDefaults {
  Type type;
  std::vector<FunctionId> fields;  // none for a field that starts at its zero
  Value zero = {};                 // set by elaboration
};

// A function of C.
struct Extern {
  std::string name;
  Location where;
  std::vector<std::pair<std::string, Type>> parameters;
  Type result = nullptr;
  bool is_impure = false;
  void* address = nullptr;  // once it is loaded, which is never before the network is elaborated
};

// A call that a pass has replaced with the callee's code.
struct InlinedCall {
  Location where;
  FunctionId callee;
  std::uint32_t outer = 0;  // the one in whose code it stood, as a Block's index gives it
};

struct Program {
  std::shared_ptr<Sources> sources;
  std::shared_ptr<TypeTable> types;
  std::vector<Function> functions;
  std::vector<Model> models;
  std::vector<Constant> constants;
  std::vector<StructDefaults> structs;
  std::map<Type, std::uint32_t> struct_index;
  std::vector<InlinedCall> inlined_calls;
  std::vector<Extern> externs;
  std::vector<Diagnostic> refusals;  // errors that count only if a component turns out to be of some model

  // The functions and methods of stdlib/_scheduler.devs, as `name` or `Struct.name`, if a model is in process form.
  std::map<std::string, FunctionId> scheduler;

  ModelId root;
  FunctionId root_arguments;                       // returns a struct of the root's arguments
  std::vector<bool> settable;                      // for each root parameter: whether a run may set it
  std::map<std::uint32_t, Value> given_arguments;  // of a run that is resumed
  bool parallel = false;
  bool is_explored = false;  // by accept or verify, and not run
  Int decimals = 9;          // one tick is 10^-decimals seconds
  Time until = time_inf;
  std::string epoch;               // the moment that time 0 is, as it was written; or empty
  std::vector<std::string> files;  // every file read from disk, sources and data
  std::string recipe;              // as devs::ModelInfo::source; empty if no run is to be saved or resumed

  const Function& operator[](FunctionId id) const { return functions[id.index()]; }
  Function& operator[](FunctionId id) { return functions[id.index()]; }
  const Model& operator[](ModelId id) const { return models[id.index()]; }
  Model& operator[](ModelId id) { return models[id.index()]; }
  bool has(FunctionId id, std::uint32_t effect) const { return id && (*this)[id].has(effect); }

  devs::Place::Origin origin(Location where) const;
  bool in_library(Location where) const { return origin(where) != devs::Place::Origin::User; }
  // What Zero gives, once the program is elaborated.
  Value zero(Type type) const;

  // Whether `node` is a local, or a state variable of `owner`.
  bool is_variable(ModelId owner, const Node& node) const {
    return node.op == Op::Local || (node.op == Op::Field && node.index >= (*this)[owner].first_state);
  }
  // Whether `node` changes the place that is its first operand.
  bool changes_place(const Node& node) const {
    return has_trait(node.op, trait::ChangesPlace) || (node.op == Op::Call && functions[node.index].has(WritesSelf));
  }
};

}  // namespace devsc
