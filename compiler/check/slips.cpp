#include <set>
#include <tuple>

#include "compiler/check/slips.h"
#include "compiler/ir/primitive.h"
#include "compiler/support/diagnostics/models.h"

namespace devsc {
namespace {

// What has happened on a path so far.
struct Path {
  bool deliberate = false;  // it changed something, or said what it wants
  bool keeps = false;
  std::optional<Location> adds_elapsed;

  // One path stands for all that differ only in where they add, so that a set holds at most eight.
  auto kind() const { return std::tuple(deliberate, keeps, adds_elapsed.has_value()); }
  bool operator<(const Path& other) const { return kind() < other.kind(); }
};
using Paths = std::set<Path>;

class PathFollower {
 public:
  explicit PathFollower(const Program& program) : program_(program) {}

  Paths paths_through(const Node& body) {
    Paths paths = follow(body, {Path()});
    paths.merge(returned_);
    return paths;
  }

 private:
  static bool mentions(const Node& tree, Op op) {
    bool found = false;
    walk(tree, [&](const Node& node) { found = found || node.op == op; });
    return found;
  }

  static bool adds_elapsed(const Node& node) {
    if ((node.op != Op::Update && node.op != Op::Assign) || !mentions(node[1], Op::Elapsed)) return false;
    const auto adds = [](const Node& each) {
      return each.type != string_type && info(static_cast<Primitive>(each.index)).spelling == "+";
    };
    if (node.op == Op::Update) return node[0].type != string_type && adds(node);
    const auto is_target = [&](const Node& each) {
      return each.op == Op::Field && node[0].op == Op::Field && each.index == node[0].index;
    };
    return node[1].op == Op::Primitive && adds(node[1]) && (is_target(node[1][0]) || is_target(node[1][1]));
  }

  // Takes all that `tree` might do as done.
  Paths after_all_of(const Node& tree, const Paths& before) const {
    Paths after;
    for (Path path : before) {
      walk(tree, [&](const Node& node) {
        const bool writes_state = program_.changes_place(node) && root_of(node[0]).op == Op::Field;
        const bool calls =
            node.op == Op::Call && program_.functions[node.index].has(WritesState | Keeps | Stops | MarksRestart);
        path.keeps = path.keeps || node.op == Op::Keep;
        path.deliberate =
            path.deliberate || writes_state || calls || path.keeps || node.op == Op::Restart || node.op == Op::Stop;
        if (writes_state && !path.adds_elapsed && adds_elapsed(node)) path.adds_elapsed = node.where;
      });
      after.insert(path);
    }
    return after;
  }

  Paths follow(const Node& node, Paths paths) {
    if (node.op == Op::Block) {
      for (const Node& statement : node.operands) paths = follow(statement, std::move(paths));
      return paths;
    }
    if (node.op == Op::If || node.op == Op::Match) {
      Paths joined;
      for (std::size_t arm = 0; arm + 1 < node.operands.size(); arm += 2) {
        paths = after_all_of(node[arm], paths);
        joined.merge(follow(node[arm + 1], paths));
      }
      joined.merge(follow(node.operands.back(), std::move(paths)));
      return joined;
    }
    if (node.op == Op::Return) returned_.merge(paths);
    const bool always_fails = node.op == Op::Assert && node[0].op == Op::Literal && !node[0].value.as_bool();
    return node.op == Op::Return || always_fails ? Paths() : after_all_of(node, paths);
  }

  const Program& program_;
  Paths returned_;
};

bool is_always_passive(const Program& program, const Model& model) {
  if (!model.ta) return true;
  bool passive = true;
  walk(program[model.ta].body, [&](const Node& node) {
    if (node.op == Op::Return) passive = passive && node[0].op == Op::Literal && node[0].value.as_int() == time_inf;
  });
  return passive;
}

}  // namespace

void warn_of_slips(const Program& program, Diagnostics& diagnostics) {
  for (const Model& model : program.models) {
    if (diagnostics.sources()[model.where.file].origin == Origin::StandardLibrary) continue;
    if (model.process_form) continue;
    const bool passive = is_always_passive(program, model);
    std::vector<FunctionId> handlers{model.external};
    for (const Port& port : model.inputs) handlers.push_back(port.handler);
    for (const FunctionId handler : handlers) {
      if (!handler) continue;
      for (const Path& path : PathFollower(program).paths_through(program[handler].body)) {
        if (!path.deliberate && !passive) diagnostics.report(program[handler].where, Diag::SilentRestart);
        if (path.keeps && path.adds_elapsed) {
          diagnostics.report(*path.adds_elapsed, Diag::ElapsedCountedTwice)
              .help("remember `now` in a state variable, and add the difference");
        }
      }
    }
  }
}

}  // namespace devsc
