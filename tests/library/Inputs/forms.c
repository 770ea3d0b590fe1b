// Passes optionals and enums with data to peer.devs and back.
#include "expect.h"
#include "peer.h"

int main(void) {
  peer_params params = peer_defaults();
  EXPECT(params.limit.has_value && params.limit.value == 3);
  EXPECT(params.opening.tag_ == peer_Call_tag && strcmp(params.opening.tag.text.data, "hello") == 0);
  params.limit.has_value = false;
  peer* model;
  OK(peer_create(&params, NULL, &model));
  peer_int_optional limit;
  OK(peer_report_limit(model, &limit));
  EXPECT(!limit.has_value && limit.value == 0);

  peer_Call call;
  peer_string_optional name;
  memset(&call, 0xff, sizeof call);
  memset(&name, 0xff, sizeof name);
  EXPECT(peer_send_hear(model, 0, call) == DEVS_REFUSED);
  call.tag_ = peer_Call_ping;
  name.has_value = false;
  OK(peer_send_hear(model, 0, call));
  OK(peer_send_name(model, 0, name));
  bool is_ping = false;
  OK(peer_report_is_ping(model, &is_ping));
  EXPECT(is_ping);

  const peer_Call_ask_data ask = {7, {true, 5}};
  call.tag_ = peer_Call_ask;
  call.ask = ask;
  OK(peer_send_hear(model, 0, call));
  OK(peer_report_heard(model, &call));
  EXPECT(call.tag_ == peer_Call_ask && call.ask.round == 7 && call.ask.wait.value == 5 && call.tag.text.len == 0);
  peer_destroy(model);
  return 0;
}
