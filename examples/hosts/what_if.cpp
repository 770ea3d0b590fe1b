// One pedestrian has just crossed. How long would the next wait? Each answer comes from a clone of the running model.
//   devsc build examples/traffic-light.devs --lib static -o liblight.a
//   c++ -I. examples/hosts/what_if.cpp liblight.a -o what_if && ./what_if
#include <iostream>
#include <memory>
#include <stdexcept>

#include "light.h"

namespace {

using Light = std::unique_ptr<light, decltype(&light_destroy)>;
constexpr devs_time second = LIGHT_TICKS_PER_SECOND;

void check(const Light& model, devs_status status) {
  if (status != DEVS_OK) throw std::runtime_error(light_error(model.get()));
}

devs_time wait_if_pressed_now(const Light& original) {
  const Light model(light_clone(original.get()), light_destroy);
  devs_time walk = DEVS_INF;
  const auto note_walk = [](void* user, devs_time at, light_Phase phase) noexcept {
    if (phase == light_Phase_walk) *static_cast<devs_time*>(user) = at;
  };
  light_on_show(model.get(), note_walk, &walk);
  const devs_time pressed = light_now(model.get());
  check(model, light_send_button(model.get(), pressed));
  while (walk == DEVS_INF && light_next(model.get()) != DEVS_INF) check(model, light_step(model.get()));
  return walk - pressed;
}

}  // namespace

int main() try {
  light* made = nullptr;
  const devs_status created = light_create(nullptr, nullptr, &made);
  const Light model(made, light_destroy);
  check(model, created);
  check(model, light_send_button(model.get(), 0));
  for (devs_time time = 50 * second; time <= 80 * second; time += 10 * second) {
    check(model, light_run_until(model.get(), time));
    std::cout << "a press at " << time / second << " s waits " << wait_if_pressed_now(model) / second << " s\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
