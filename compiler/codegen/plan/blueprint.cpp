#include "compiler/codegen/plan/blueprint.h"

#include <algorithm>
#include <set>

#include "runtime/kernel/elements.h"

namespace devsc {

namespace {

constexpr Word cache_bytes = Word{1} << 20;  // about one core's own
constexpr std::size_t most_listed_children =
    12;  // `select any` lists those of so many that are due, and counts those of more

}  // namespace

Blueprint::Blueprint(const Closure& flat)
    : closure(flat),
      network(*flat.network),
      program(*network.program),
      facts(find_facts(flat)),
      routing(flat, facts),
      chosen(choose_plan(flat, facts, routing)) {
  // A regular network has few distinct blocks, and then its records can be smaller.
  for (const Word bytes : {2, 4}) {
    route_bytes = bytes;
    layouts = lay_out_records(program, facts, routing, plan, bytes);
    place_records();
    if (std::optional<RouteTable> table =
            build_route_table(closure, facts, routing, handles, (std::size_t{1} << 8 * bytes) - 1)) {
      routes = std::move(*table);
      chosen.plan.outgrows_cache = record_bytes > cache_bytes || plan.changes != 0 ? 1 : 0;
      list_placements(root_instance);
      list_patterns();
      note_regularities();
      if (plan.has_selectors != 0) list_selectors();
      return;
    }
  }
  throw std::bad_alloc();
}

void Blueprint::place_records() {
  handles.resize(network.instances.size());
  scanned.clear();
  record_bytes = 0;
  for (const InstanceId instance : closure.order) {
    const ModelId model = network[instance].model;
    if (layout(model).fits_one_line()) record_bytes = devs::align_up(record_bytes, layout(model).size);
    if (!layout(model).fits_one_line() && facts[model].timed() && facts[model].count > 1)
      chosen.plan.prefetched_lines = std::max(plan.prefetched_lines, layout(model).busy_lines());
    handles[instance.index()] = record_bytes / sizeof(Word);
    if (plan.schedule == devs::Schedule::Scan && facts[model].timed()) scanned.push_back(handles[instance.index()]);
    if (facts[model].timed()) chosen.plan.some_timed_handle = handles[instance.index()];
    record_bytes += layout(model).size;
  }
  chosen.plan.handle_bits = std::bit_width(record_bytes / sizeof(Word));
  // A route holds a signed distance between two records.
  if (record_bytes / sizeof(Word) > INT32_MAX || facts.used.size() > UINT16_MAX) throw std::bad_alloc();
}

std::vector<InstanceId> Blueprint::made_with(InstanceId top) const {
  std::vector<InstanceId> made;
  for (InstanceId next = top; next != network[top].end;) {
    const bool apart = next != top && network.is_pattern(next);
    if (!apart) made.push_back(next);
    next = apart ? network[next].end : InstanceId(next.index() + 1);
  }
  return made;
}

void Blueprint::list_placements(InstanceId top) {
  for (const InstanceId instance : made_with(top)) {
    const std::size_t index = instance.index();
    devs::Placement* last =
        instance == top || placements.back().routes != routes.blocks[index] ? nullptr : &placements.back();
    if (last != nullptr && last->count == 1) last->stride = handles[index] - last->first;
    if (last != nullptr && handles[index] == last->first + last->count * last->stride) {
      ++last->count;
    } else {
      placements.push_back({1, handles[index], 0, routes.blocks[index]});
    }
  }
}

void Blueprint::list_patterns() {
  std::map<std::vector<Word>, Word> pools;
  std::vector<std::size_t> around;  // the patterns that hold the present one
  std::vector<std::optional<std::size_t>> outer;
  for (const InstanceId top : network.patterns) {
    while (!around.empty() && patterns[around.back()].end_order <= top.index()) around.pop_back();
    outer.push_back(around.empty() ? std::nullopt : std::optional(around.back()));
    around.push_back(patterns.size());
    const Word handle = handles[top.index()];
    const std::vector<InstanceId> made = made_with(top);
    Word bytes = 0;
    Word atomics = 0;
    std::vector<Word> shape;
    for (const InstanceId instance : made) {
      const Word offset = handles[instance.index()] - handle;
      bytes = std::max(bytes, offset * sizeof(Word) + layout(network[instance].model).size);
      atomics += network.model_of(instance).atomic ? 1 : 0;
      shape.insert(shape.end(), {network[instance].model.index(), offset});
    }
    const Word used = sizeof(devs::ElementHeader) + bytes + (made.size() - 1) * sizeof(devs::Handle);
    const Word block = devs::align_up(used, sizeof(Word));
    bytes_for_each_atomic = std::min(bytes_for_each_atomic, block / std::max<Word>(atomics, 1));
    patterns.push_back({.handle = handle,
                        .record_bytes = bytes,
                        .block_bytes = block,
                        .whole_bytes = block,
                        .placements = placements.size(),
                        .order = top.index(),
                        .end_order = network[top].end.index(),
                        .next = static_cast<Word>(std::ranges::lower_bound(network.patterns, network[top].end) -
                                                  network.patterns.begin()),
                        .depth = around.size(),
                        .pool = pools.try_emplace(std::move(shape), pools.size()).first->second,
                        .model = facts[network[top].model].tag});
    list_placements(top);
  }
  for (std::size_t index = patterns.size(); index-- > 0;) {
    const Instance& top = network[network.patterns[index]];
    const Word first_count = network.array(top.parent, top.declaration).extents[0].size;
    Word& total = outer[index] ? patterns[*outer[index]].whole_bytes : first_element_bytes;
    Word more = 0;
    if (__builtin_mul_overflow(first_count, patterns[index].whole_bytes, &more) ||
        __builtin_add_overflow(total, more, &total))
      total = devs::never;
  }
}

void Blueprint::note_regularities() {
  std::set<ModelId> varied;
  for (std::size_t index = 0; index < handles.size(); ++index) {
    const ModelId model = network.instances[index].model;
    if (routes.blocks[index] != routes.blocks[facts[model].example.index()]) varied.insert(model);
  }
  for (const ModelId model : facts.used) {
    if (!varied.contains(model)) common_blocks[model] = routes.blocks[facts[model].example.index()];
  }
  const auto handle_of = [&](InstanceId instance) { return handles[instance.index()]; };
  arrays_in_order = plan.reorders == 0 || std::ranges::all_of(network.arrays, [&](const ArrayPlace& place) {
                      return std::ranges::is_sorted(network.array(place).elements, {}, handle_of);
                    });
}

void Blueprint::list_selectors() {
  std::vector<Word> open;  // the selectors around the present instance
  for (std::size_t position = 0; position < closure.order.size(); ++position) {
    const InstanceId instance = closure.order[position];
    const auto found = network.selections.find(instance);
    if (found == network.selections.end() || (!found->second.any && found->second.rules.empty())) continue;
    const Selection& selection = found->second;
    const Word handle = handles[instance.index()];
    while (!open.empty() && selectors[open.back()].end <= handle) open.pop_back();

    const std::size_t after = position + network[instance].end.index() - instance.index();
    const std::vector<InstanceId> children = network.children(instance);
    devs::Selector selector{
        handle,
        after < closure.order.size() ? handles[closure.order[after].index()] : record_bytes / sizeof(Word),
        open.empty() ? devs::never : open.back(),
        selection.any ? *layout(network[instance].model).streams : devs::never,
        children.size(),
        selection.rules.size(),
        0,
        selector_words.size()};
    const auto add_sorted = [&](const std::vector<InstanceId>& set) {
      for (const InstanceId child : set) selector_words.push_back(handles[child.index()]);
      std::sort(selector_words.end() - static_cast<std::ptrdiff_t>(set.size()), selector_words.end());
    };
    add_sorted(children);
    for (const SelectRule& rule : selection.rules) {
      selector_words.insert(selector_words.end(), {handles[rule.winner.index()], rule.imminent.size()});
      add_sorted(rule.imminent);
      selector.largest_rule = std::max<Word>(selector.largest_rule, rule.imminent.size());
    }
    if (selection.any && children.size() > most_listed_children && plan.changes == 0) {
      selector.tally = plan.tally_size;
      chosen.plan.tally_size += 2 * children.size() + 1;
    }
    open.push_back(selectors.size());
    selectors.push_back(selector);
  }
}

}  // namespace devsc
