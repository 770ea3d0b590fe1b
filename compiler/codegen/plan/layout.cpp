#include "compiler/codegen/plan/layout.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>

#include "runtime/kernel/elements.h"
#include "runtime/kernel/running_sum.h"
#include "runtime/kernel/supply.h"

namespace devsc {
namespace {

using devs::Record;

// Fits the parts of a record around those members of devs::Record that are in use.
class Packer {
 public:
  void reserve(Word offset, Word size) {
    if (taken_.size() < offset + size) taken_.resize(offset + size);
    std::fill_n(taken_.begin() + static_cast<std::ptrdiff_t>(offset), size, true);
  }

  void request(Word size, Word alignment, Word& offset) { requests_.push_back({size, alignment, &offset}); }
  void request(Word size, std::optional<Word>& offset) { request(size, std::min<Word>(size, 8), offset.emplace()); }

  // First fit, the most strictly aligned first. Returns the record's size.
  Word pack() {
    std::ranges::stable_sort(requests_, std::greater(), &Request::alignment);
    for (const Request& request : std::exchange(requests_, {})) {
      Word offset = 0;
      // Gaps are only ever in the header, or at the end.
      while (!is_free(offset, request.size)) {
        offset =
            offset < sizeof(Record) ? offset + request.alignment : devs::align_up(taken_.size(), request.alignment);
      }
      reserve(*request.offset = offset, request.size);
    }
    return devs::align_up(std::max<Word>(taken_.size(), 1), sizeof(Word));
  }

 private:
  struct Request {
    Word size;
    Word alignment;
    Word* offset;
  };

  bool is_free(Word offset, Word size) const {
    for (Word byte = offset; byte < std::min<Word>(offset + size, taken_.size()); ++byte) {
      if (taken_[byte]) return false;
    }
    return true;
  }

  std::vector<bool> taken_;
  std::vector<Request> requests_;
};

#define DEVSC_RESERVE(packer, member) (packer).reserve(offsetof(Record, member), sizeof(Record::member))

class RecordPlanner {
 public:
  RecordPlanner(const Program& program, const Facts& facts, const Routing& routing, const devs::Plan& plan,
                Word route_bytes)
      : program_(program), facts_(facts), routing_(routing), plan_(plan), route_bytes_(route_bytes) {
    const auto models = [&](const auto& holds) {
      return std::ranges::count_if(facts.used, [&](ModelId id) { return program[id].atomic && holds(facts[id]); });
    };
    const bool defers = models([](const ModelFacts& each) { return each.defers; }) > 0;
    atomics_tagged_ = models([](const ModelFacts& each) { return each.timed(); }) > 1 ||
                      models([&](const ModelFacts& each) { return each.has_bags || defers; }) > 1;
    mixes_models_ = std::ranges::any_of(facts.used, [&](ModelId id) {
      return std::ranges::any_of(program[id].components,
                                 [](const Component& each) { return each.models.size() > 1 || each.next_namesake; });
    });
  }

  void lay_out(ModelId id, RecordLayout& layout) {
    const Model& model = program_[id];
    packer_ = {};
    managed_.clear();
    reserve_header(id, layout);
    layout.fields.resize(model.fields.size());
    const std::optional<std::uint32_t> scheduler = field_named(model, "$scheduler");
    layout.scratch_size = scratch_guardian + sizeof(Word);
    for (std::size_t field = 0; field < model.fields.size(); ++field) {
      const Type type = model.fields[field].type;
      if (const Word bytes = facts_[id].fields[field].narrow_bytes) {
        packer_.request(bytes, bytes, layout.fields[field]);
      } else if (field == scheduler) {
        continue;
      } else if (facts_[id].fields[field].stored) {
        request(type, layout.fields[field]);
      } else if (!facts_[id].fields[field].constant) {
        layout.fields[field] = layout.scratch_size;
        layout.scratch_size += devs::align_up(type->size, sizeof(Word));
      }
    }
    const bool has_supply = plan_.draws_ahead != 0 && model.atomic && !model.process_form;
    if (facts_[id].has_streams())
      packer_.request(has_supply ? sizeof(devs::Supply) : sizeof(devs::Streams), layout.streams);
    const bool sends = std::ranges::any_of(routing_.ports_of(id),
                                           [](const PortSlot& slot) { return !slot.source->destinations.empty(); });
    if (facts_[id].count > 1 && (model.atomic ? sends : !routing_.ports_of(id).empty()))
      packer_.request(route_bytes_, layout.routes);
    model.atomic ? add_atomic_parts(id, layout) : add_coupled_parts(model, layout);
    if (!model.atomic && plan_.changes == 0) add_running_sums(id, layout);
    layout.size = packer_.pack();
    // Last, as most models leave its end unused.
    if (scheduler) {
      request(model.fields[*scheduler].type, layout.fields[*scheduler]);
      layout.size = packer_.pack();
      layout.scheduler_end = layout.fields[*scheduler] + member_named(model.fields[*scheduler].type, "windows").offset;
    }
    for (const auto& [type, offset] : managed_) layout.managed.emplace_back(type, *offset);
    for (const auto& [sum, offset] : layout.running_sums) {
      for (const Word buffer : {offsetof(devs::RunningSum, terms), offsetof(devs::RunningSum, tournament)})
        layout.managed.emplace_back(program_.types->list_of(int_type), offset + buffer);
    }
    for (std::size_t child = 0; child < model.components.size(); ++child) {
      if (!model.components[child].dynamic) continue;
      for (const Word buffer : {offsetof(devs::Elements, table), offsetof(devs::Elements, ordered)})
        layout.managed.emplace_back(program_.types->list_of(int_type), layout.children[child] + buffer);
    }
  }

 private:
  void request(Type type, Word& offset) {
    packer_.request(type->size, type->alignment, offset);
    if (is_managed(type)) managed_.emplace_back(type, &offset);
  }

  void reserve_header(ModelId id, RecordLayout& layout) {
    const bool atomic = program_[id].atomic;
    const bool lockstep = plan_.schedule == devs::Schedule::Lockstep;
    layout.tagged = plan_.reviews_steps() || mixes_models_ || (atomic && atomics_tagged_);
    layout.ordered =
        (atomic || plan_.changes != 0) && (plan_.traced != 0 || (plan_.has_windows != 0 && plan_.reorders != 0));
    if (layout.tagged) DEVSC_RESERVE(packer_, model);
    if (layout.ordered) DEVSC_RESERVE(packer_, order);
    if (plan_.has_invariants != 0) DEVSC_RESERVE(packer_, guardian);
    if (plan_.reviews_steps() || (atomic && !lockstep)) DEVSC_RESERVE(packer_, stamp);
    if (plan_.traced != 0) {
      DEVSC_RESERVE(packer_, watch);
      DEVSC_RESERVE(packer_, traffic);
    }
    if (plan_.changes != 0) DEVSC_RESERVE(packer_, element);
    if (!atomic) return;
    if (plan_.changes != 0) DEVSC_RESERVE(packer_, place);
    if (lockstep || facts_[id].has_bags || facts_[id].defers) DEVSC_RESERVE(packer_, marks);
    if (lockstep || plan_.has_windows != 0) DEVSC_RESERVE(packer_, flag);
    if (!lockstep) DEVSC_RESERVE(packer_, due);
  }

  void add_atomic_parts(ModelId id, RecordLayout& layout) {
    const ModelFacts& facts = facts_[id];
    if (facts.count > 1 && facts.timed() && plan_.schedule == devs::Schedule::Scan)
      packer_.request(1, layout.scan_slot);
    if (facts.has(ReadsElapsed)) packer_.request(sizeof(Time), layout.restarted_at);
    if (facts.defers) packer_.request(1, layout.deferred);
    layout.bags.resize(facts.bags.size());
    for (std::uint32_t port = 0; port < facts.bags.size(); ++port) {
      if (facts.bags[port].any()) add_bag(id, port, layout.bags[port]);
    }
  }

  void add_bag(ModelId id, std::uint32_t port, BagLayout& bag) {
    const Port& input = program_[id].inputs[port];
    const BagUse use = facts_[id].bags[port];
    if (use.listed) bag.list_type = program_.types->list_of(input.type);
    if (input.length_field) {
      bag.lanes_type = program_.types->list_of(use.listed ? bag.list_type : int_type);
      request(bag.lanes_type, bag.lanes.emplace());
      request(program_.types->list_of(int_type), bag.used_lanes.emplace());
    } else if (use.listed) {
      request(bag.list_type, bag.list.emplace());
    } else {
      const auto end = std::ranges::find_if(routing_.destinations(), [&](const Destination& each) {
        return each.kind == Route::Input && each.model == id && each.member == port;
      });
      const bool is_reached = end != routing_.destinations().end();
      bag.is_small = !is_reached || end->most_a_step <= INT32_MAX;
      const bool sums_ints = use.summed && input.type == int_type;
      if (use.counted) packer_.request(4, bag.count);
      if (use.summed) packer_.request(sums_ints && bag.is_small ? 4 : 8, bag.sum);
      if (sums_ints && !bag.is_small && !end->small_values) packer_.request(1, bag.overflowed);
    }
  }

  void add_running_sums(ModelId id, RecordLayout& layout) {
    for (const SumOverArray& sum : find_running_sums(program_, facts_, id)) layout.running_sums.emplace_back(sum, 0);
    for (auto& [sum, offset] : layout.running_sums) packer_.request(sizeof(devs::RunningSum), sizeof(Word), offset);
  }

  void add_coupled_parts(const Model& model, RecordLayout& layout) {
    layout.children.resize(model.components.size());
    for (std::size_t child = 0; child < model.components.size(); ++child) {
      const Component& declared = model.components[child];
      packer_.request(declared.dynamic ? sizeof(devs::Elements)
                                       : sizeof(devs::Children) + declared.dimensions * sizeof(devs::Extent),
                      sizeof(Word), layout.children[child]);
    }
    layout.cursors.resize(model.couplings.size());
    for (std::size_t coupling = 0; coupling < model.couplings.size(); ++coupling) {
      if (model.couplings[coupling].action == Coupling::Loop) request(int_type, layout.cursors[coupling]);
    }
    layout.reports.resize(model.reports.size());
    for (std::size_t report = 0; report < model.reports.size(); ++report) {
      request(int_type, layout.reports[report].epoch);
      request(model.reports[report].type, layout.reports[report].value);
    }
  }

  const Program& program_;
  const Facts& facts_;
  const Routing& routing_;
  const devs::Plan& plan_;
  Word route_bytes_;
  bool atomics_tagged_;
  bool mixes_models_;
  Packer packer_;
  std::vector<std::pair<Type, const Word*>> managed_;
};

}  // namespace

std::optional<std::uint32_t> field_named(const Model& model, std::string_view name) {
  const auto found = std::ranges::find(model.fields, name, &Field::name);
  return found == model.fields.end() ? std::nullopt : std::optional<std::uint32_t>(found - model.fields.begin());
}

const devs::FieldInfo& member_named(Type structure, std::string_view name) {
  return *std::ranges::find(structure->fields, name,
                            [](const devs::FieldInfo& field) { return std::string_view(field.name); });
}

std::vector<RecordLayout> lay_out_records(const Program& program, const Facts& facts, const Routing& routing,
                                          const devs::Plan& plan, Word route_bytes) {
  std::vector<RecordLayout> layouts(program.models.size());
  RecordPlanner planner(program, facts, routing, plan, route_bytes);
  for (const ModelId id : facts.used) planner.lay_out(id, layouts[id.index()]);
  return layouts;
}

}  // namespace devsc
