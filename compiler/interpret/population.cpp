#include "compiler/interpret/population.h"

namespace devsc {

Population::Population(const Network& compiled) : compiled_(compiled) {
  if (compiled.patterns.empty()) return;
  copy_ = compiled;
  for (const InstanceId pattern : compiled.patterns) empty_dynamic_arrays(compiled[pattern].parent);
}

std::vector<InstanceId> Population::children(InstanceId parent) const {
  const Network& now = network();
  std::vector<InstanceId> found;
  for (const InstanceId child : compiled_.children(now.original(parent))) {
    if (compiled_.is_pattern(child)) {
      std::ranges::copy(now.array(parent, now[child].declaration).elements, std::back_inserter(found));
    } else {
      found.push_back(now.counterpart(parent, child));
    }
  }
  return found;
}

std::vector<InstanceId> Population::from(InstanceId top) const {
  std::vector<InstanceId> found;
  for (std::vector<InstanceId> waiting{top}; !waiting.empty();) {
    found.push_back(waiting.back());
    waiting.pop_back();
    const std::vector<InstanceId> below = children(found.back());
    waiting.insert(waiting.end(), below.rbegin(), below.rend());
  }
  return found;
}

InstanceId Population::add(InstanceId parent, std::uint32_t declaration, std::span<const Value> arguments,
                           std::optional<Int> index) {
  Network& now = *copy_;
  const std::uint32_t position = index ? 0 : now.arrays[now[parent].first_array + declaration].size++;
  const InstanceId pattern = compiled_.array(now.original(parent), declaration).elements[position];
  const InstanceId added = copy_of(pattern);
  now.instances[added.index()].parent = parent;
  now.made[added.index() - compiled_.instances.size()].index = index.value_or(0);
  std::ranges::copy(arguments, now.fields.begin() + now[added].first_field);
  for (std::size_t child = 0; child < now.model_of(added).components.size(); ++child)
    now.arrays[now[added].first_array + child].size = 0;
  empty_dynamic_arrays(added);
  if (index) {
    std::vector<InstanceId>& present = now.present.at({parent, declaration});
    present.insert(
        std::ranges::lower_bound(present, *index, {}, [&](InstanceId each) { return now.making_of(each).index; }),
        added);
  } else {
    now.elements[now.arrays[now[parent].first_array + declaration].first_element + position] = added;
  }
  return added;
}

void Population::set_field(InstanceId instance, std::uint32_t field, Value value) {
  copy_->fields[(*copy_)[instance].first_field + field] = std::move(value);
}

void Population::remove(InstanceId element) {
  for (const InstanceId each : from(element)) {
    removed_.insert(each);
    spare_[copy_->original(each)].push_back(each);
  }
  std::erase(copy_->present.at({(*copy_)[element].parent, (*copy_)[element].declaration}), element);
}

// It shares the pattern's ports and extents, and has fields and children of its own.
InstanceId Population::copy_of(InstanceId pattern) {
  if (std::vector<InstanceId>& spare = spare_[pattern]; !spare.empty()) {
    const InstanceId reused = spare.back();
    spare.pop_back();
    removed_.erase(reused);
    return reused;
  }
  Network& now = *copy_;
  const Model& model = compiled_.model_of(pattern);
  Instance copy = compiled_[pattern];
  copy.first_field = now.fields.size();
  for (std::uint32_t field = 0; field < model.first_state; ++field)
    now.fields.push_back(compiled_.field(pattern, field));
  copy.first_array = now.arrays.size();
  for (ArrayPlace place :
       std::span(compiled_.arrays).subspan(compiled_[pattern].first_array, model.components.size())) {
    place.first_element = now.elements.size();
    now.elements.resize(now.elements.size() + place.size);
    now.arrays.push_back(place);
  }
  now.instances.push_back(copy);
  now.made.push_back({pattern, 0});
  return InstanceId(now.instances.size() - 1);
}

void Population::empty_dynamic_arrays(InstanceId instance) {
  const std::vector<Component>& components = copy_->model_of(instance).components;
  for (std::uint32_t declaration = 0; declaration < components.size(); ++declaration) {
    if (components[declaration].dynamic) copy_->present[{instance, declaration}].clear();
  }
}

}  // namespace devsc
