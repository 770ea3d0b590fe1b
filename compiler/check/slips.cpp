#include "compiler/check/slips.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "compiler/check/lifetimes.h"
#include "compiler/check/state_ranges.h"
#include "compiler/support/diagnostics/models.h"

namespace devsc {
namespace {

// What has happened on a path through a handler so far.
struct Path {
  StateRanges ranges = {};
  bool deliberate = false;  // it said `keep`, `restart` or `stop`, or wrote too much to be followed
  bool keeps = false;
  bool only_sets = true;  // all that it wrote was literals
  FieldSet written = {};
  FieldSet rewritten = {};  // by more than a push to the back
  std::optional<Location> adds_elapsed = {};

  // One path stands for all that differ only in where they add.
  bool operator<(const Path& other) const {
    const auto kind = [](const Path& path) {
      return std::tuple_cat(
          std::tuple(path.adds_elapsed.has_value()),
          std::tie(path.deliberate, path.keeps, path.written, path.only_sets, path.rewritten, path.ranges));
    };
    return kind(*this) < kind(other);
  }
};
using Paths = std::set<Path>;

// Where there are too many, a few of each sort that a warning is about are kept.
void thin_out(Paths& paths) {
  constexpr std::size_t most_of_a_sort = 4;
  std::map<std::tuple<bool, bool, bool, bool>, std::size_t> counts;
  std::erase_if(paths, [&](const Path& path) {
    return ++counts[{path.deliberate, path.keeps, path.written.empty(), path.adds_elapsed.has_value()}] >
           most_of_a_sort;
  });
}

bool mentions(const Node& tree, Op op) {
  bool found = false;
  walk(tree, [&](const Node& node) { found = found || node.op == op; });
  return found;
}

bool adds_elapsed(const Node& node) {
  if ((node.op != Op::Update && node.op != Op::Assign) || !mentions(node[1], Op::Elapsed)) return false;
  const auto adds = [](const Node& each) { return each.type != string_type && info(each.primitive()).spelling == "+"; };
  if (node.op == Op::Update) return node[0].type != string_type && adds(node);
  const auto is_target = [&](const Node& each) {
    return each.op == Op::Field && node[0].op == Op::Field && each.index == node[0].index;
  };
  return node[1].op == Op::Primitive && adds(node[1]) && (is_target(node[1][0]) || is_target(node[1][1]));
}

bool share_a_field(const FieldSet& one, const FieldSet& other) {
  return std::ranges::any_of(one, [&](std::uint32_t field) { return other.contains(field); });
}

class PathFollower {
 public:
  explicit PathFollower(const Program& program) : program_(program) {}

  Paths paths_through(const Node& body, Paths start) {
    Paths paths = follow(body, std::move(start));
    paths.merge(std::exchange(returned_, {}));
    return paths;
  }

 private:
  const FieldSet& written_by(FunctionId function) {
    const auto [entry, fresh] = written_by_.try_emplace(function);
    FieldSet& fields = entry->second;
    if (!fresh || !program_.has(function, WritesState)) return fields;
    walk(program_[function].body, [&](const Node& node) {
      if (program_.changes_place(node) && root_of(node[0]).op == Op::Field) fields.insert(root_of(node[0]).index);
      if (node.op == Op::Call) fields.merge(FieldSet(written_by(node.callee())));
    });
    return fields;
  }

  // Takes all that `tree` might do as done.
  void do_all_of(const Node& tree, Path& path) {
    const auto write = [&](std::uint32_t field, const Node& change) {
      path.written.insert(field);
      path.only_sets = path.only_sets && change.op == Op::Assign && change[1].op == Op::Literal;
      if (change.op != Op::Push || !change.at_back()) path.rewritten.insert(field);
    };
    walk(tree, [&](const Node& node) {
      const std::uint32_t effects = node.op == Op::Call ? program_[node.callee()].effects : info(node.op).effects;
      path.keeps = path.keeps || node.op == Op::Keep;
      path.deliberate = path.deliberate || (effects & (Keeps | Stops | MarksRestart)) != 0;
      if (node.op == Op::Call) {
        for (const std::uint32_t field : written_by(node.callee())) {
          write(field, node);
          path.ranges.forget_field(field);
        }
      }
      if (!program_.changes_place(node) || root_of(node[0]).op != Op::Field) return;
      write(root_of(node[0]).index, node);
      if (!path.adds_elapsed && adds_elapsed(node)) path.adds_elapsed = node.where;
      if (&node == &tree && std::ranges::none_of(node.operands, &Node::writes)) {
        path.ranges.apply(node);
      } else {
        path.ranges.forget_field(root_of(node[0]).index);
      }
    });
  }

  Paths after_all_of(const Node& tree, const Paths& before) {
    Paths after;
    for (Path path : before) {
      do_all_of(tree, path);
      path.deliberate = path.deliberate || path.written.size() > most_quantities;
      if (path.deliberate) path.written = path.rewritten = {};
      after.insert(std::move(path));
    }
    return after;
  }

  // Those on which the condition holds, and those on which it fails.
  std::pair<Paths, Paths> split(const Node& condition, const Paths& before) {
    const Paths paths = after_all_of(condition, before);
    if (condition.writes) return {paths, paths};
    Paths holds;
    Paths fails;
    for (Path path : paths) {
      const StateRanges::Split ways = StateRanges::split({path.ranges}, condition);
      for (const auto& [way, into] : {std::pair(&ways.holds, &holds), std::pair(&ways.fails, &fails)}) {
        for (const StateRanges& ranges : *way) {
          path.ranges = ranges;
          into->insert(path);
        }
      }
    }
    thin_out(holds);
    thin_out(fails);
    return {std::move(holds), std::move(fails)};
  }

  Paths follow(const Node& node, Paths paths) {
    if (node.op == Op::Block) {
      for (const Node& statement : node.operands) paths = follow(statement, std::move(paths));
      return paths;
    }
    if (node.op == Op::If || node.op == Op::Match) {
      Paths joined;
      for (std::size_t arm = 0; arm + 1 < node.operands.size(); arm += 2) {
        auto [holds, fails] = split(node[arm], paths);
        joined.merge(follow(node[arm + 1], std::move(holds)));
        paths = std::move(fails);
      }
      joined.merge(follow(node.operands.back(), std::move(paths)));
      thin_out(joined);
      return joined;
    }
    if (node.op == Op::Return) returned_.merge(paths);
    const bool always_fails = node.op == Op::Assert && node[0].op == Op::Literal && !node[0].value.as_bool();
    return node.op == Op::Return || always_fails ? Paths() : after_all_of(node, paths);
  }

  const Program& program_;
  Paths returned_;
  std::map<FunctionId, FieldSet> written_by_;
};

// The states in which `ta` gives this case.
Paths states_of(const TimedCase& timed) {
  std::vector<StateRanges> states(1);
  for (const TimedCase::Guard& guard : timed.guards) {
    StateRanges::Split ways = StateRanges::split(states, *guard.condition);
    states = std::move(guard.holds ? ways.holds : ways.fails);
  }
  Paths paths;
  for (StateRanges& ranges : states) paths.insert({std::move(ranges)});
  return paths;
}

// Whether `ta` surely gives the same case after the path, from fields that the path has not set anew.
bool begins_again(const TimedCase& timed, const Path& path) {
  return !share_a_field(timed.reads, path.rewritten) &&
         std::ranges::all_of(timed.guards, [&](const TimedCase::Guard& guard) {
           if (!share_a_field(guard.reads, path.written)) return true;
           const StateRanges::Split ways = StateRanges::split({path.ranges}, *guard.condition);
           return (guard.holds ? ways.fails : ways.holds).empty();
         });
}

// A path that does nothing but name a case, as in `phase = .closing;`, asks for that case to begin.
bool names_a_case(const TimedCase& timed, const Path& path) {
  return path.only_sets && std::ranges::all_of(path.written, [&](std::uint32_t field) {
           return std::ranges::any_of(timed.guards,
                                      [&](const TimedCase::Guard& guard) { return guard.reads.contains(field); });
         });
}

void warn_of_restart(PathFollower& follower, const Function& handler, const Node& body, const Lifetimes& lifetimes,
                     Diagnostics& diagnostics) {
  // Its author has thought of the lifetime, and may know more about the state than intervals can.
  const bool aware = handler.has(Keeps | MarksRestart | ReadsElapsed | ReadsRemaining);
  for (const TimedCase& timed : lifetimes.timed_cases()) {
    for (const Path& path : follower.paths_through(body, states_of(timed))) {
      const bool idle = path.written.empty();
      if (path.deliberate || (!idle && (aware || names_a_case(timed, path))) || !begins_again(timed, path)) continue;
      Diagnostic& warning = diagnostics.report(handler.where, idle ? Diag::SilentRestart : Diag::RestartsWork);
      warning.note(timed.where, "this lifetime begins again");
      if (!idle) warning.help("write `keep;` where it is to go on, or `restart;` if that is meant");
      return;
    }
  }
}

void warn_of_elapsed(PathFollower& follower, const Node& body, Diagnostics& diagnostics) {
  for (const Path& path : follower.paths_through(body, {Path()})) {
    if (!path.keeps || !path.adds_elapsed) continue;
    diagnostics.report(*path.adds_elapsed, Diag::ElapsedCountedTwice)
        .help("remember `now` in a state variable, and add the difference");
  }
}

}  // namespace

void warn_of_slips(const Program& program, Diagnostics& diagnostics) {
  std::vector<std::vector<const Function*>> owned(program.models.size());
  for (const Function& function : program.functions) {
    if (function.owner) owned[function.owner.index()].push_back(&function);
  }
  PathFollower follower(program);
  for (std::size_t index = 0; index < program.models.size(); ++index) {
    const Model& model = program.models[index];
    if (model.process_form || diagnostics.sources()[model.where.file].origin == Origin::StandardLibrary) continue;
    const Lifetimes lifetimes(program, model, owned[index]);
    std::vector<FunctionId> handlers{model.external};
    for (const Port& port : model.inputs) handlers.push_back(port.handler);
    for (const FunctionId handler : handlers) {
      if (!handler) continue;
      const Node body = with_subjects_inlined(program[handler]);
      warn_of_restart(follower, program[handler], body, lifetimes, diagnostics);
      if (program.has(handler, ReadsElapsed)) warn_of_elapsed(follower, body, diagnostics);
    }
  }
}

}  // namespace devsc
